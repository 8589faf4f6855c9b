"""What OpenCode's plugin adds to a tool call."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from rig import PEERS, ROOT, Figure, Rig, make_files
from start_up import PATTERNS, plant_matches


def through_hooks(rig: Rig, workspace: Path, version: str, where: str) -> Iterator[Figure]:
    runtime = next(PEERS.glob("opencode-linux-*/bin/opencode"))
    plugin = ROOT / "build/share/odh/opencode/index.js"
    argv: list[str | Path] = [
        runtime,
        ROOT / "sdk/opencode/bench/hooks.ts",
        plugin,
        version,
        workspace / "p0/m0/d0/f0.c",
    ]
    env = rig.env | {"BUN_BE_BUN": "1"}
    times = json.loads(subprocess.check_output(argv, cwd=workspace, env=env))
    detail = f"{times['shell']:.2f} ms; plain bash {times['plain']:.2f} ms"
    added = times["shell"] - times["plain"]
    yield Figure(f"OpenCode {version} shell call, {where}", detail, added, must=10, unit="ms")
    for tool in ("read", "write", "grep"):
        yield Figure(f"  {tool}", "", times[tool], must=2, unit="ms")


def opencode(rig: Rig) -> Iterator[Figure]:
    small, large = rig.workspace("small"), rig.workspace("large")
    make_files(small, 200)
    rig.shell("echo KEY=1 > .env", small)
    for version in "12":
        yield from through_hooks(rig, small, version, "no server")
    with rig.server():
        yield from through_hooks(rig, small, "2", "with a server")
    make_files(large, 100_000)
    plant_matches(large)
    rig.policy(deny_workspace_patterns=PATTERNS)
    rig.shell("sync", large)
    yield from through_hooks(rig, large, "2", "100,000 files")
