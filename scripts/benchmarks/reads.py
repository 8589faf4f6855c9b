"""Every command, route and page, on a small state and on a large one. It needs root."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

from rig import ROOT, Figure, Rig
from server import launched
from states import make_large, make_project, make_small
from stopwatch import Stopwatch
from writes import ENVIRONMENT, PROJECT, TASK, write_everything

ROUNDS, MOST_MS = 5, 100
LEFT_OUT = {
    "odh service install": "its time is that of systemd, and of `odh serve`",
    "odh service uninstall": "its time is that of systemd",
    f"GET {ENVIRONMENT}/terminals/{{terminal}}/socket": "the gateway benchmark times it",
}
COMMANDS = [
    *("--version", "--help", "config show", "config check", "doctor", "plugins", "ls", "logs"),
    *("why --read .env", "why --write /etc/absent", "why --host absent.test", "why --exec git"),
    *("log", "log --limit 1000", "review", "review --resolved", "approvals list", "node list"),
    *("project list", "worktree list", "task list", "task show {task}", "task diff {task}"),
]
ROUTES = [
    *("/", "/challenge?nonce=n", "/api/openapi.json", "/api/routes", "/api/events"),
    *("/api/runs", "/api/runs?limit=500", "/api/runs?limit=500&before=1400", "/api/runs/{run}"),
    *("/api/activity", "/api/activity?from={a_year_ago}&step=86400000", "/api/approvals"),
    *("/api/plugins", "/api/doctor", "/api/doctor?workspace={here}", "/api/config"),
    *("/api/projects", "/api/projects/found", f"{PROJECT}/starter", f"{PROJECT}/worktrees"),
    *("/api/environments", ENVIRONMENT, "/api/nodes", "/api/agents"),
    *(f"{ENVIRONMENT}/{part}" for part in ("review", "logs", "terminals", "ports", "usage")),
    *("/api/tasks", TASK, f"{TASK}/variants/{{variant}}/diff"),
]
SEARCHES = [
    *("q=git+status", "q=case-2000+", "q=host-2010.test", "q=absent", "q=git+test", "q=3fa9c1e"),
    *("q=git+push+--force", "q=%C3%89", "denied=true", "denied=true&q=git+status"),
    *("workspace={here}", "workspace=/absent", "workspace={here}&denied=true"),
]
# Every block of the log has both, and no run has. So it is all read, a page at a time.
HOPELESS = "workspace={here}&q=git+status"
PAGES = [
    *("/projects", "/projects/{project}", "/environments/{environment}", "/", "/tasks", "/nodes"),
    *("/tasks/new", "/tasks/{task}", "/activity?q=absent", "/approvals", "/activity", "/health"),
    "/config",
]


def search(watch: Stopwatch, query: str) -> None:
    """Until the log ends or a page is full, however many requests that takes."""
    with watch.timing("GET /api/runs?" + query):
        found, before = 0, 2**62
        while found < 50 and before:
            with watch.client.open(watch.filled(f"/api/runs?{query}&before={before}")) as reply:
                page = json.load(reply)
            found, before = found + len(page["runs"]), page["next"]


def read_commands(watch: Stopwatch) -> None:
    for _ in range(ROUNDS):
        for line in COMMANDS:
            watch.odh(line, (0, 1) if line.startswith("why") else (0,))
        watch.odh("service status", (0, 1, 3))


def read_served(watch: Stopwatch) -> None:
    def newest(kind: str) -> object:
        listed = json.load(watch.client.open("/api/" + kind))[kind]
        here = str(watch.values["here"])
        return next(it["id"] for it in listed if here in (it.get("path"), it.get("checkout")))

    watch.values |= {"project": newest("projects"), "environment": newest("environments")}
    watch.values["run"] = watch.untimed("log --json")[0]["id"]
    read_commands(watch)
    for _ in range(ROUNDS):
        watch.odh("open --no-open")
        for path in ROUTES:
            watch.route("GET " + path)
        watch.route(f"GET /api/runs?{HOPELESS}&limit=50")
        for query in SEARCHES:
            search(watch, query)
    given = {"link": watch.client.link.geturl(), "places": [watch.filled(it) for it in PAGES]}
    script = ROOT / "tests/browser/measure_pages.mjs"
    loads, *drawn = json.loads(
        subprocess.check_output(["node", script], input=json.dumps(given).encode())
    )
    for page, times in zip(PAGES, drawn):
        for ms in times:
            watch.note("page " + page, ms)
    for ms in loads:
        watch.note("loading the dashboard anew", ms)


@contextmanager
def furnished(home: Path) -> Iterator[tuple[Stopwatch, str]]:
    """A user with Docker, another machine, OpenCode and the small state; and a small image."""
    sys.path.append(str(ROOT / "tests/e2e"))
    engines, hosted, ssh_node = map(import_module, ("engines", "hosted", "ssh_node"))
    with ExitStack() as stack:
        engine = stack.enter_context(engines.Engine("docker"))
        user = engines.EngineUser(home, ROOT / "build", engine)
        stack.enter_context(ssh_node.SshNode("docker", engine)).introduce(user)
        agent = stack.enter_context(hosted.Hosted(user))
        user.configure(environments=agent.settings, projects={"roots": ["~/code"]})
        user.write(user.home / "diary")
        (user.home / "code").mkdir()
        rig = Rig(user.home)
        # Podman cannot start in Docker's namespace, and each probe would wait for it to try.
        rig.env = user.env | {"CONTAINER_HOST": f"unix://{home}/none.sock"}
        watch = Stopwatch(rig)
        make_project(rig, "no-image", image="localhost:1/absent")
        watch.values = {
            "here": make_project(rig, "main", 200, **json.loads(agent.describe().read_text())),
            "a_year_ago": int(time.time() - 365 * 86400) * 1000,
            "node": "far",
            "variant": 1,
        }
        stack.enter_context(engine.entered())
        # The server leaves its own checkout off the PATH, and odh's holds this user's ssh.
        os.chdir(watch.values["here"])
        with launched(rig) as watch.client:
            make_small(watch)
        yield watch, engine.busybox


def reads(rig: Rig) -> Iterator[Figure]:
    with furnished(rig.home) as (watch, image):
        for size in ("small", "large"):
            if size == "large":
                with launched(watch.rig) as watch.client:
                    make_large(watch, image)
            watch.column, watch.must = size + ", no server", MOST_MS
            read_commands(watch)
            watch.column = size
            with ExitStack() as serving:
                with watch.timing("odh serve"):
                    watch.client = serving.enter_context(launched(watch.rig))
                read_served(watch)
                watch.must = None
                search(watch, HOPELESS)
                write_everything(watch, image)
    yield from watch.figures()
    if unmet := [it for it in watch.unmet() if it not in LEFT_OUT]:
        raise RuntimeError("time these, or leave them out with a reason: " + ", ".join(unmet))
