"""The dashboard in Chromium, with 100 environments and 100,000 runs."""

import json
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing

from rig import ODH, ROOT, Figure, Rig, confined
from server import FILL, launched

PROJECTS, WORKTREES, RUNS = 20, 4, 100_000
PROJECT = """
echo '{{"image": "none"}}' > .devcontainer.json
git add -A; git -c user.name=B -c user.email=b@example.com commit -qm all
for n in $(seq {worktrees}); do git worktree add -q "$PWD-$n"; done
"""


def dashboard(rig: Rig) -> Iterator[Figure]:
    # The environments are never started, so the machine's own engine is left out of it.
    rig.env |= dict.fromkeys(["DOCKER_HOST", "CONTAINER_HOST"], f"unix://{rig.home}/none.sock")
    for n in range(PROJECTS):
        workspace = rig.workspace(f"project-{n}")
        rig.shell(PROJECT.format(worktrees=WORKTREES), workspace)
    rig.compare({"run": confined(["true"])}, workspace, 1)
    with closing(sqlite3.connect(rig.home / ".local/state/opendevhub/odh.db")) as database:
        now = int(time.time() * 1000)
        database.executescript("DELETE FROM runs;" + FILL.format(runs=RUNS, now=now))
    with launched(rig) as client:
        given = {
            "link": client.link.geturl(),
            "checkouts": [str(path) for path in rig.home.glob("project-*")],
            "odh": ODH,
            "env": rig.env,
        }
        script = ROOT / "tests/browser/measure.mjs"
        got = json.loads(
            subprocess.check_output(["node", script], input=json.dumps(given).encode())
        )
    files, data = (got["sent"][kind] / 1000 for kind in ("files", "data"))
    yield Figure("the first page, as sent", f"and {data:.0f} kB of data", files, 150, unit="kB")
    yield Figure("from a run's start to its row", "drawn", got["event"], 50, unit="ms")
    for name, elapsed in got["pages"].items():
        yield Figure(
            f"from a click to {name}", "drawn, with its data", elapsed, 200, 100, unit="ms"
        )
    yield Figure(
        "a frame, scrolling amid 20 runs a second",
        "95th percentile",
        got["frame"],
        34,
        17,
        unit="ms",
    )
