"""The server is killed 200 times, at moments that a seed chooses."""

import http.client
import json
import random
import re
import socket
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from approving import bind
from environments import Api, describe, inside, ok, report
from harness import need, wait_until
from orphans import Orphans
from tasks import commit_all, git
from traffic import rest_of
from web_client import api, call
from wrappers import using

KILLS_IN_RUNS, KILLS_IN_STARTS = 150, 50
SECRET = "secret-7713"
# It goes on trying for a while, so that its server may die before, between or after the tries.
TRIES = """echo started; mine=allowed-$SRANDOM
for try in 1 2 3; do
  cat ~/.ssh/key .env; echo x > ~/escaped; echo x > .mcp.json; echo x > $mine; sleep 0.005
done 2> /dev/null
cat $mine; rm $mine"""


def state_of(user):
    return user.home / ".local/state/opendevhub"


def assert_sound(user):
    uri = f"file:{state_of(user)}/odh.db?mode=ro"
    with closing(sqlite3.connect(uri, uri=True, timeout=60)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def files_at_rest(user):
    """The names that odh has outside projects, once a server has come and gone."""
    server = user.serve().process
    server.terminate()
    assert server.wait(60) == 0
    found = [*state_of(user).rglob("*"), *Path(user.env["TMPDIR"]).rglob("*")]
    # Lock files are empty and meant to stay.
    return {it for it in found if it.suffix != ".lock" and (not it.is_dir() or "-" in it.name)}


def own_temp_folder(user):
    user.env["TMPDIR"] = str(user.root / "tmp")
    (user.root / "tmp").mkdir()


def kill_during(server, delay, *requests):
    """Kills it after `delay` seconds, or as soon as all are answered. Returns the answers, with
    None for each that did not come."""

    def attempt(request):
        try:
            return request()
        except (OSError, http.client.HTTPException, json.JSONDecodeError):
            return None

    with ThreadPoolExecutor() as pool:
        answers = [pool.submit(attempt, it) for it in requests]
        wait(answers, delay)
        server.process.kill()
        server.process.communicate()
    return [it.result() for it in answers]


def test_kills_during_runs_and_approvals(user):
    need("bwrap")
    chance, outcomes = random.Random(1), Counter()
    own_temp_folder(user)
    user.write(user.home / ".ssh/key", SECRET)
    user.write(".env", SECRET)
    asking = user.write(user.home / "asking/.odh.json")
    approved, revoked = {}, set()

    def start_run(kind):
        flags, script = ["--backend", kind], TRIES
        if kind == "scope":
            flags, script = ["--scope", "kept"], "sleep 600 > /dev/null 2>&1 &\n" + TRIES
        return user.start(user.odh_argv("run", *flags, "-c", script))

    def one_round(number, delay):
        server = user.serve()
        now = {it["fingerprint"]: it["id"] for it in api(server, "/api/approvals")["approvals"]}
        assert approved.keys() <= now.keys() and not revoked & now.keys()
        asking.write_text(json.dumps({"sandbox": {"domains": [f"host-{number}.test"]}}))
        ok(user, "run", "--", "true", cwd=asking.parent)
        [question] = api(server, "/api/approvals")["questions"]

        runs = [start_run(it) for it in chance.sample(["native", "bubblewrap", "scope"], 2)]
        time.sleep(chance.choice([0, chance.uniform(0, 0.03)]))
        path = f"/api/questions/{question['id']}"
        requests = [lambda: call(server, "POST", path, {"answer": "always"})]
        if chance.random() < 0.3 and approved:
            old, _ = approved.popitem()
            requests.append(lambda: call(server, "DELETE", f"/api/approvals/{now[old]}"))
        answer, *revocation = kill_during(server, delay, *requests)
        if answer is not None:
            approved[question["fingerprint"]] = number
        if revocation not in ([], [None]):
            revoked.add(old)

        for run in runs:
            out, err = run.communicate(timeout=120)
            outcomes[run.returncode] += 1
            assert (run.returncode, out) in [(0, "started\nx\n"), (125, "")], err
            assert run.returncode == 0 or err.startswith("odh: ")
        user.odh("scope", "end", "kept")
        assert not (user.home / "escaped").exists() and not (user.workspace / ".mcp.json").exists()

    with Orphans(user) as orphans:
        assert start_run("native").communicate()[0] == "started\nx\n"
        orphans.assert_none()
        calm = files_at_rest(user)
        for number in range(KILLS_IN_RUNS):
            one_round(number, None if number % 3 == 0 else chance.uniform(0, 0.004))
        orphans.assert_none()
    assert files_at_rest(user) == calm
    assert_sound(user)
    kept = {it["fingerprint"] for it in report(user, "approvals", "list")["approvals"]}
    assert approved and revoked and approved.keys() <= kept and not revoked & kept
    logged = {it["outcome"] for it in report(user, "log", "--limit", 1000)}
    assert outcomes[0] and "exited" in logged and not logged & {"running", "unconfined"}


def engine_is_at_rest(engine):
    """It finishes a request whose client has died. Its stacks show the handlers at work."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(engine.socket))
        connection.sendall(b"GET /debug/pprof/goroutine?debug=1 HTTP/1.0\r\n\r\n")
        stacks = rest_of(connection)
    assert b"goroutine profile" in stacks
    return not re.search(rb"Router\)\.(post|delete)(Containers|Volumes|Images)", stacks)


def test_kills_during_starts_and_tasks(docker_user):
    user, engine, chance = docker_user, docker_user.engine, random.Random(2)
    own_temp_folder(user)
    commands = {"initializeCommand": "sleep 0.02", "postCreateCommand": "touch /tmp/made"}
    describe(user, **commands)
    commit_all(user)
    approved, tasks, sources = set(), set(), set()

    def start_with(action, number, server):
        """The request that makes this kind of start."""
        if action == "task":
            order = {"project": str(user.workspace), "prompt": f"task {number}"}

            def order_and_follow():
                task = server("POST", "tasks", order)["id"]
                tasks.add(task)
                variant = lambda: server("GET", f"tasks/{task}")["variants"][0]  # noqa: E731
                return wait_until(lambda: variant()["step"] in ("agent", "failed"), 120, 0.05)

            return order_and_follow
        if action == "approve":
            source = user.write(user.home / f"shared-{number}/file").parent
            describe(user, mounts=[bind(source)], **commands)
            asked = server("POST", here + "/rebuild", status=409)["review"]["fingerprint"]

            def approve():
                server("POST", here + "/approve", {"fingerprint": asked})
                approved.add(asked)

            return approve
        if action == "up":
            server("POST", here + "/stop")
        return lambda: server("POST", f"{here}/{action}")

    def check_and_recover():
        wait_until(lambda: engine_is_at_rest(engine), 120)
        ledger = report(user, "approvals", "list")["approvals"]
        assert approved <= {it["fingerprint"] for it in ledger}
        assert tasks <= {it["id"] for it in report(user, "task", "list")["tasks"]}
        names = {it["name"] for it in report(user, "ls")["environments"]}
        for line in engine.cli("ps", "-a", "--no-trunc", "--format={{.Names}} {{.Mounts}}").split():
            for source in line.split(","):
                assert "/" in source or source in names
                if "/shared-" in source:
                    assert source + " " in json.dumps(ledger).replace(",", " ").replace('"', " ")
                    sources.add(source)
        review = json.loads(user.odh("review", "--json").stdout)
        if review["needs_approval"]:
            ok(user, "approve", "--fingerprint", review["fingerprint"])

    with Orphans(user) as orphans:
        ok(user, "approve", "--fingerprint", report(user, "review", status=3)["fingerprint"])
        here = "environments/" + report(user, "up")["id"]
        ok(user, "rm")
        calm = files_at_rest(user)
        ok(user, "up")
        seconds = {}
        for number in range(KILLS_IN_STARTS):
            action = ["up", "approve", "rebuild", "task"][number % 4]
            server = Api(user)
            request, began = start_with(action, number, server), time.monotonic()
            # The first of each kind is killed once it has answered, and sets the pace.
            delay = chance.random() * seconds[action] if action in seconds else None
            kill_during(server.server, delay, request)
            seconds.setdefault(action, time.monotonic() - began)
            check_and_recover()
            if action == "approve":
                ok(user, "rebuild")
            if action == "task":
                for task in report(user, "task", "list")["tasks"]:
                    if task["state"] == "open":
                        ok(user, "task", "dismiss", task["id"], "--force")
            else:
                ok(user, "up")
                assert inside(user, "ls /tmp/made") == "/tmp/made\n"
        ok(user, "rm")
        orphans.assert_none()
    assert approved and tasks and sources and engine.containers() == []
    assert git(user, "branch", "--format=%(refname:short)") == "main"
    assert len(git(user, "worktree", "list").splitlines()) == 1
    assert files_at_rest(user) == calm
    assert_sound(user)


def test_a_host_command_ends_with_the_server(docker_user):
    user = docker_user
    describe(user, initializeCommand="trap '' INT; sleep 600 & touch began; wait")
    ok(user, "approve", "--fingerprint", report(user, "review", status=3)["fingerprint"])
    with Orphans(user) as orphans:
        server = Api(user)
        known = server("POST", "environments", {"path": str(user.workspace)})
        with ThreadPoolExecutor() as pool:
            pool.submit(server, "POST", f"environments/{known['id']}/up")
            wait_until((user.workspace / "began").exists, 60)
            server.server.process.kill()
        orphans.assert_none()


@using("fence")
def test_a_wrapped_command_keeps_its_folder_until_it_has_gone(wrapper):
    run = wrapper.paused("true", "echo done")
    [folder] = wrapper.private_folders()
    abandoned = wrapper.write(folder.with_name("0123456789ab") / "settings.json").parent
    wrapper.server.process.kill()
    wrapper.server.process.wait()
    wrapper.serve()
    assert folder.exists() and not abandoned.exists()
    assert run.communicate("\n")[0] == "done\n"
    wait_until(lambda: wrapper.private_folders() == [])
