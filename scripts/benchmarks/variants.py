"""Four worktrees with a container each, beside git and the reference CLI. It needs root."""

import json
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import count
from urllib.request import ProxyHandler, Request, build_opener

from containers import PEER, engine_for, project
from rig import ODH, Figure, Rig
from start_up import against

VARIANTS, ROUNDS = 4, 7
BEFORE_RUNNING = {"queued", "worktree", "approval", "container"}


def variants(rig: Rig) -> Iterator[Figure]:
    with engine_for(rig, "docker") as (engine, cli), rig.server():
        workspace = project(rig, "variants", 200, {"image": engine.glibc})
        names = (f"branch{n}" for n in count())

        def odh(*args: str) -> str:
            done = subprocess.run([ODH, *args], cwd=workspace, env=rig.env, capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
            return done.stdout.decode()

        address, token = odh("open", "--no-open").split()[-1].split("/?token=")

        def side_by_side(script: str) -> None:
            each = [f"(b={next(names)}; {script}) >/dev/null 2>&1 &" for _ in range(VARIANTS)]
            rig.shell(" ".join([*each, "wait"]), workspace)

        def by_task() -> None:
            task = json.loads(
                odh("task", "new", "Go", "--json", *["--variant=node=local"] * VARIANTS)
            )
            ask = Request(
                f"{address}/api/tasks/{task['id']}", headers={"Authorization": f"Bearer {token}"}
            )
            opener = build_opener(ProxyHandler({}))
            while any(it["step"] in BEFORE_RUNNING for it in task["variants"]):
                time.sleep(0.02)
                with opener.open(ask) as reply:
                    task = json.load(reply)

        # git now and then trips over a worktree that another git has half made.
        add = "git worktree add -b $b ../$b || git worktree add ../$b $b"
        ways: dict[str, Callable[[], None]] = {
            "odh task new": by_task,
            "odh worktree add, up": lambda: side_by_side(f'{ODH} up "$({ODH} worktree add $b)"'),
            PEER: lambda: side_by_side(f"{add}; {shlex.join(cli)} up --workspace-folder ../$b"),
        }
        times: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(ROUNDS + 1):
            for name, start in ways.items():
                started = time.perf_counter()
                start()
                times[name].append((time.perf_counter() - started) * 1000)
                assert len(engine.cli("ps", "--quiet").split()) == VARIANTS, name
                engine.clear()
                for it in json.loads(odh("task", "list", "--json"))["tasks"]:
                    if it["state"] == "open":
                        odh("task", "dismiss", str(it["id"]), "--force")
                for it in json.loads(odh("worktree", "list", "--json"))["worktrees"][1:]:
                    odh("worktree", "remove", it["path"], "--force")
                time.sleep(0.5)
        medians = {name: statistics.median(each[1:]) for name, each in times.items()}
        yield against("four variants", medians, "odh task new", PEER, 0.5)
        yield against("  without a task", medians, "odh worktree add, up", PEER, None)
