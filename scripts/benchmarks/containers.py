"""Environments beside the reference CLI, on the same engine. It needs root, to start that."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from rig import ODH, ROOT, Argv, Figure, Rig, make_files
from start_up import against

PEER = "devcontainer"


@contextmanager
def engine_for(rig: Rig, kind: str) -> Iterator[tuple[Any, Argv]]:
    """The tests' engine, and the reference CLI."""
    sys.path.append(str(ROOT / "tests/e2e"))
    engines = import_module("engines")
    with engines.Engine(kind) as engine, engine.entered():
        rig.env |= engine.env
        yield engine, engine.reference_cli


def project(rig: Rig, name: str, files: int, settings: dict[str, object]) -> Path:
    workspace = rig.workspace(name)
    make_files(workspace, files)
    (workspace / ".devcontainer.json").write_text(json.dumps(settings))
    rig.shell(
        "git add -A; git -c user.name=B -c user.email=b@example.com commit -qm all; sync", workspace
    )
    return workspace


def on_engine(rig: Rig, kind: str) -> Iterator[Figure]:
    with engine_for(rig, kind) as (engine, cli), rig.server():

        def pair(ours: Argv, verb: str, *more: str) -> dict[str, Argv]:
            where = ["--docker-path", engine.program, "--workspace-folder", "."]
            return {"odh": [ODH, *ours], PEER: [*cli, verb, *where, *more]}

        def clear() -> None:
            engine.clear()
            time.sleep(0.5)

        image = {"image": engine.glibc}
        for label, files, settings in [
            ("", 200, image),
            (", with postCreateCommand", 200, image | {"postCreateCommand": "true"}),
            (", 50,000 files", 50_000, image),
        ]:
            workspace = project(rig, f"{kind}{files}-{len(settings)}", files, settings)
            times = rig.compare(pair(["up"], "up"), workspace, 7, clear)
            yield against(f"{kind}: new{label}", times, "odh", PEER, 0.5)
            if len(settings) > 1:
                continue
            for name, commands, must in [
                ("already running", pair(["up"], "up"), 0.1),
                ("exec", pair(["exec", "--", "true"], "exec", "true"), 0.1),
                (
                    "review",
                    pair(["review"], "read-configuration", "--include-merged-configuration"),
                    0.2,
                ),
            ]:
                yield against(f"  {name}", rig.compare(commands, workspace, 7), "odh", PEER, must)
        alone = [engine.program, "run", "--detach", engine.glibc, "sleep", "600"]
        times = rig.compare(pair(["up"], "up") | {"odh": alone}, workspace, 7, clear)
        yield against(f"{kind}: the engine alone", times, "odh", PEER, None)


def docker(rig: Rig) -> Iterator[Figure]:
    return on_engine(rig, "docker")


def podman(rig: Rig) -> Iterator[Figure]:
    return on_engine(rig, "podman")
