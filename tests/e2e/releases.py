"""What a release stored, in released/VERSION, and what it then said about that.

To record a new version of the database, as root: unshare --mount python3 -B releases.py
"""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from approving import bind
from engines import Engine, EngineUser
from environments import Api, approve, ok, report
from harness import BUILD, User, need
from hosted import Hosted
from ssh_node import SshNode
from tasks import commit_all, new_task, variants_when
from web_client import api

RELEASES = Path(__file__).with_name("released")
# A database holds absolute paths, and so do fingerprints. The home folder is always below this.
PLACE = Path("/srv")
DATABASE = "home/.local/state/opendevhub/odh.db"
PROJECT_FILES = (".odh.json", ".devcontainer/devcontainer.json")
ROUTES = [
    *("runs?limit=3", "approvals", "projects", "nodes", "environments"),
    *("tasks", "tasks/1", "tasks/2"),
]
SEARCHES = ["runs?denied=true", "runs?q=needle"]
# Today's wording, what is asked of an engine or a node, and what expires.
FLEETING = {"detail", "permits", "notices", "questions"}


class Heir(User):
    """Someone who has a release's files where they were made, and no engine."""

    def __init__(self, root, release):
        super().__init__(root)
        for name in PROJECT_FILES:
            self.write(name, (release / Path(name).name).read_text())
        shutil.copy(release / "odh.db", self.write(root / DATABASE))
        (self.home / "shared").mkdir()
        self.env["HOME"] = str(PLACE / "home")
        # Nothing may look for the node.
        (root / "bin").mkdir()
        (root / "bin/ssh").symlink_to("/bin/false")
        self.env["PATH"] = f"{PLACE}/bin:{self.env['PATH']}"

    def odh_argv(self, *args):
        view = ["--dev-bind", "/", "/", "--bind", self.root, PLACE, "--die-with-parent"]
        here = ["--chdir", PLACE / "home/project"]
        return [need("bwrap"), *map(str, view + here), *super().odh_argv(*args)]

    def answers(self):
        found = {"review": report(self, "review")}
        server = self.serve()
        found |= {route: search(server, route) for route in SEARCHES}
        first = found["runs?q=needle"]["runs"][0]["started_at"]
        day = f"activity?from={first - 86_400_000}&to={first + 86_400_000}&step=86400000"
        return found | {route: api(server, "/api/" + route) for route in [*ROUTES, day]}


def search(server, route):
    """On a slow machine a page ends early."""
    runs, before = [], 2**62
    while before:
        page = api(server, f"/api/{route}&before={before}")
        runs, before = runs + page["runs"], page["next"]
    return {"runs": runs, "next": None}


def lasting(value):
    if isinstance(value, dict):
        left_out = FLEETING | ({"state"} if value.keys() & {"engine", "runtime"} else set())
        return {key: lasting(it) for key, it in value.items() if key not in left_out}
    return [*map(lasting, value)] if isinstance(value, list) else value


def use_everything(user, hosted):
    (user.home / "shared").mkdir()
    hosted.describe(mounts=[bind(user.home / "shared")], postCreateCommand="true")
    user.write(".odh.json", json.dumps({"sandbox": {"domains": ["*.old.test", "old.test:8080"]}}))
    commit_all(user)
    server = Api(user)
    user.odh("run", "-c", "echo needle ü; touch .mcp.json")
    approve(user)
    # More than one block of the log, so that a search depends on a stored sieve.
    user.call(
        ["sh", "-c", 'for n in $(seq 520); do "$@"; done', "-", *user.odh_argv("run", "true")]
    )
    ok(user, "node", "add", "far")
    ok(user, "up", "--no-agent")
    for prompt in ("First ✓\n\nof two lines", "Second"):
        task = new_task(user, prompt, "model=mock/m", "model=mock/other,agent=build")
        variants_when(server, task, "done", "done")
        ok(user, "task", "pick", task["id"], 2)
    ok(user, "task", "dismiss", 1)


def record():
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", PLACE], check=True)
    with Engine("docker") as engine, SshNode("docker", engine) as node:
        user = EngineUser(PLACE, BUILD, engine)
        node.introduce(user)
        with Hosted(user) as hosted:
            use_everything(user, hosted)
        user.close()
    with closing(sqlite3.connect(PLACE / DATABASE)) as database:
        release = RELEASES / str(database.execute("PRAGMA user_version").fetchone()[0])
        release.mkdir(parents=True)
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for path in [PLACE / DATABASE, *(user.workspace / it for it in PROJECT_FILES)]:
        shutil.copyfile(path, release / path.name)
    heir = Heir(PLACE / "heir", release)
    answers = json.dumps(lasting(heir.answers()), indent=1, ensure_ascii=False)
    (release / "answers.json").write_text(answers + "\n")
    heir.close()


if __name__ == "__main__":
    record()
