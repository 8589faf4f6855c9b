"""Each command and route that changes something, once. They leave the state as they found it."""

import json
import shutil

from states import make_project, until, waiting_variant
from stopwatch import Stopwatch

PROJECT, ENVIRONMENT = "/api/projects/{project}", "/api/environments/{environment}"
TASK = "/api/tasks/{task}"


def ask_for(watch: Stopwatch, image: str, variable: str) -> None:
    """Gives {here} a config that needs approval, and has a start wait for that."""
    config = {"image": image, "initializeCommand": f"{variable}=1"}
    (watch.values["here"] / ".devcontainer.json").write_text(json.dumps(config))
    watch.values["fingerprint"] = watch.untimed("up --no-agent --json", (3,))["fingerprint"]
    watch.values["question"] = watch.untimed("approvals list --json")["questions"][-1]["id"]


def note_approval(watch: Stopwatch) -> None:
    watch.values["approval"] = watch.untimed("approvals list --json")["approvals"][-1]["id"]


def environment_commands(watch: Stopwatch, image: str) -> None:
    watch.values["here"] = make_project(watch.rig, "by-command", image=image)
    for line in (
        *("project add", "worktree add fix", "worktree remove fix", "up --no-agent"),
        *("exec -- true", "accept", "rebuild --no-agent", "stop", "rm"),
    ):
        watch.odh(line)
    ask_for(watch, image, "a")
    watch.odh("approvals answer {question} deny")
    watch.odh("approve --fingerprint {fingerprint}")
    note_approval(watch)
    watch.odh("approvals revoke {approval}")
    watch.untimed("rm")
    watch.odh("project remove")
    shutil.rmtree(watch.values["here"])


def environment_routes(watch: Stopwatch, image: str) -> None:
    here = watch.values["here"] = make_project(watch.rig, "by-route", image=image)
    watch.values["project"] = watch.route("POST /api/projects", path=str(here))["id"]
    watch.route(f"POST {PROJECT}/worktrees", branch="fix")
    watch.route(f"DELETE {PROJECT}/worktrees?branch=fix")
    watch.values["environment"] = watch.route("POST /api/environments", path=str(here))["id"]
    for verb in ("up", "accept", "rebuild", "cancel"):
        watch.route(f"POST {ENVIRONMENT}/{verb}")
    watch.route(f"POST {ENVIRONMENT}/exec", argv=["true"])
    watch.route(f"POST {ENVIRONMENT}/stop")
    ask_for(watch, image, "a")
    watch.route("POST /api/questions/{question}", answer="deny")
    ask_for(watch, image, "b")
    watch.route(f"POST {ENVIRONMENT}/keep-stopped")
    watch.route(f"POST {ENVIRONMENT}/approve", fingerprint=watch.values["fingerprint"])
    note_approval(watch)
    watch.route("DELETE /api/approvals/{approval}")
    watch.route(f"DELETE {ENVIRONMENT}")
    (here / ".devcontainer.json").unlink()
    watch.route(f"POST {PROJECT}/starter")
    watch.route(f"DELETE {PROJECT}")
    shutil.rmtree(here)


def agent_routes(watch: Stopwatch) -> None:
    watch.route(f"POST {ENVIRONMENT}/open")
    watch.values["terminal"] = watch.route(f"POST {ENVIRONMENT}/terminals", rows=24, columns=80)[
        "id"
    ]
    watch.route(f"DELETE {ENVIRONMENT}/terminals/{{terminal}}")
    watch.route(f"POST {ENVIRONMENT}/ports", port=watch.values.setdefault("port", 8123))
    watch.route(f"DELETE {ENVIRONMENT}/ports/{{port}}")
    watch.route(f"POST {ENVIRONMENT}/agent/restart")


def tasks(watch: Stopwatch) -> None:
    """With a real OpenCode, and a scripted model."""
    values = watch.values

    def fails() -> None:
        def variant() -> dict[str, object]:
            return dict(watch.untimed("task show {task} --json")["variants"][0])

        until(lambda: variant()["can_retry"])

    values["task"] = watch.odh("task new 'run touch made' --json")["id"]
    values["environment"] = waiting_variant(watch)["environment"]
    watch.odh("task answer {task} 1 {permission} once")
    watch.odh("task pick {task} 1")
    watch.odh("task dismiss {task} --force")

    here = str(values["here"])
    values["task"] = watch.route("POST /api/tasks", project=here, prompt="run touch made")["id"]
    values["environment"] = waiting_variant(watch)["environment"]
    watch.route(f"POST {ENVIRONMENT}/agent/permissions/{{permission}}", choice="once")
    agent_routes(watch)
    watch.route(f"POST {TASK}/pick", variant=1)
    watch.route(f"POST {TASK}/dismiss", force=True)

    values["here"] = watch.rig.home / "code/no-image"
    values["task"] = watch.untimed("task new fail --json")["id"]
    fails()
    watch.odh("task retry {task} 1")
    fails()
    watch.route(f"POST {TASK}/variants/{{variant}}/retry")
    fails()
    watch.untimed("task dismiss {task} --force")


def others(watch: Stopwatch) -> None:
    watch.odh("node remove far")
    watch.route("POST /api/nodes", destination="far")
    watch.route("DELETE /api/nodes/{node}")
    watch.odh("node add far")

    watch.odh("run --scope mine -- true")
    watch.odh("scope end mine")
    watch.untimed("run -c 'cat ~/diary'", (1,))
    watch.values |= {"run": watch.untimed("log --limit 1 --json")[0]["id"], "number": 1}
    watch.route("POST /api/runs/{run}/denials/{number}/allow")
    note_approval(watch)
    watch.untimed("approvals revoke {approval}")

    watch.odh("setup claude")
    watch.odh("setup claude --undo")
    config = watch.rig.home / ".config/opendevhub/odh.json"
    kept = config.rename(watch.rig.home / "kept")
    watch.odh("config init")
    kept.rename(config)


def write_everything(watch: Stopwatch, image: str) -> None:
    before = watch.values
    watch.values = dict(before)
    others(watch)
    tasks(watch)
    environment_commands(watch, image)
    environment_routes(watch, image)
    watch.values = before
    watch.odh("token --reset")
