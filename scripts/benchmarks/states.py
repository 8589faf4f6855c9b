"""A small state with one of everything, and a large one that grows out of it."""

import json
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from long_log import database_of, fill_log
from rig import Rig, make_files
from stopwatch import Stopwatch

PROJECTS, WITH_WORKTREES, CONTAINERS, TASKS, APPROVALS, RUNS = 100, 20, 30, 200, 500, 1_000_000
COPIES = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {APPROVALS})"
# Of the first task and the first approval, which are real.
MORE_ROWS = f"""
{COPIES} INSERT INTO approvals (kind, project, fingerprint, changes, at)
  SELECT kind, project || i, fingerprint || i, changes, at FROM approvals, n WHERE id = 1;
{COPIES} INSERT INTO tasks (id, project, config_name, prompt, base, created_at, state, picked)
  SELECT 100 + i, project, config_name, prompt || hex(zeroblob(2000)), base, created_at, state,
         picked FROM tasks, n WHERE id = 1 AND i <= {TASKS};
{COPIES} INSERT INTO variants
  SELECT tasks.id, i, json_set(details, '$.number', i, '$.step', iif(i = 1, 'picked', 'stopped'))
  FROM tasks, n, variants WHERE task = 1 AND tasks.id > 100 AND i <= 3;
"""


def until(look: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 120
    while not (found := look()):
        assert time.monotonic() < deadline, "what the benchmark waits for did not happen"
        time.sleep(0.1)
    return found


def make_project(rig: Rig, name: str, files: int = 0, **config: object) -> Path:
    folder = rig.workspace("code/" + name)
    make_files(folder, files)
    (folder / ".devcontainer.json").write_text(json.dumps(config))
    rig.shell("git add -A; git commit -qm all", folder)
    return folder


def waiting_variant(watch: Stopwatch) -> dict[str, Any]:
    """Waits until the agent of {task} asks for a permission, and makes that {permission}."""

    def asking() -> Any:
        variant = watch.untimed("task show {task} --wait --json", (0, 3))["variants"][0]
        assert variant["step"] != "failed", variant
        return variant["permissions"] and variant

    variant: dict[str, Any] = until(asking)
    watch.values["permission"] = variant["permissions"][0]["id"]
    return variant


def make_small(watch: Stopwatch) -> None:
    """{here} gets an approval, a running container, 100 runs, and a task that has been picked."""
    here = watch.values["here"]
    (here / ".odh.json").write_text('{"sandbox": {"allow_write": ["~/out"]}}')
    watch.values["fingerprint"] = watch.untimed("review --json", (3,))["fingerprint"]
    watch.untimed("approve --fingerprint {fingerprint}")
    watch.untimed("up --no-agent")
    watch.untimed("node add far")
    watch.values["task"] = watch.untimed("task new 'run touch made' --json")["id"]
    waiting_variant(watch)
    watch.untimed("task answer {task} 1 {permission} once")
    until(lambda: watch.untimed("task diff {task} 1").count("made"))
    watch.untimed("task pick {task} 1")
    watch.untimed("stop " + watch.untimed("task show {task} --json")["variants"][0]["path"])
    fill_log(watch.rig, 100, [here])


def make_large(watch: Stopwatch, image: str) -> None:
    rig, here = watch.rig, watch.values["here"]
    model = make_project(rig, "project-1", 200, image=image)
    others = [model.with_name(f"project-{n}") for n in range(1, PROJECTS)]
    for folder in others[1:]:
        shutil.copytree(model, folder, copy_function=os.link)
    checkouts = list(others)
    for folder in others[:WITH_WORKTREES]:
        rig.shell('for n in a b; do git worktree add -q "$PWD-$n"; done', folder)
        checkouts += [Path(f"{folder}-{n}") for n in "ab"]
    for folder in checkouts:
        watch.client.open("/api/environments", "POST", {"path": str(folder)}).close()
    for folder in others[: CONTAINERS - 2]:
        watch.untimed(f"up --no-agent {folder}")
    with database_of(rig) as database:
        database.executescript(MORE_ROWS)
    fill_log(rig, RUNS, [here, *others])
