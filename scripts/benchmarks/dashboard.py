"""The dashboard in Chromium, with 100 environments and 100,000 runs."""

import json
import subprocess
from collections.abc import Iterator

from long_log import fill_log
from rig import ODH, ROOT, Figure, Rig
from server import launched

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
    fill_log(rig, RUNS, [workspace])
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
    yield Figure(
        "a frame, scrolling amid 20 runs a second",
        "95th percentile",
        got["frame"],
        34,
        17,
        unit="ms",
    )
