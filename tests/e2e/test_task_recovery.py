"""Tasks whose server is killed, or whose node is cut off."""

import signal
import sqlite3
from contextlib import closing
from pathlib import Path

from environments import Api, approve, ok, report, states
from harness import wait_until
from hosted import Hosted
from tasks import commit_all, git, new_task, prompts_in, variants_when


def gate(folder, name):
    """A command that says that it has been reached, and waits until it is opened."""
    closed = f"[ -d {folder} ] && [ ! -e {folder}/{name} ]"
    return f"echo > {folder}/at-{name}; while {closed}; do sleep 0.1; done"


def kill(api):
    api.server.process.kill()
    api.server.process.wait()


def assert_all_is_listed(user, variant):
    environments = report(user, "ls")["environments"]
    assert [it["id"] for it in environments] in ([], [variant["environment"]])
    for container in user.engine.containers():
        assert user.engine.inspect(container)["Name"] == "/" + environments[0]["name"]
    branches = git(user, "branch", "--format=%(refname:short)").split()
    assert set(branches) <= {"main", variant["branch"]}
    listed = [it["branch"] for it in report(user, "worktree", "list")["worktrees"]]
    assert listed == branches


def test_the_server_is_killed_at_each_step(docker_user):
    user, prompt = docker_user, "run touch once; echo ran >> once"
    gates = user.write(user.home / "gates/none").parent
    with Hosted(user) as hosted:
        hosted.describe(
            initializeCommand=gate(gates, "host"), postCreateCommand=gate("/tmp", "inside")
        )
        user.write(".gitattributes", "slow filter=slow\n")
        user.write("slow", "text\n")
        commit_all(user)
        git(user, "config", "--global", "filter.slow.smudge", gate(gates, "files") + "; cat")
        api = Api(user)

        def restart(reason="was starting"):
            nonlocal api
            kill(api)
            api = Api(user)
            [variant] = api("GET", f"tasks/{task['id']}")["variants"]
            assert (variant["step"], variant["can_retry"]) == ("failed", True)
            assert variant["failure"] == f"odh was stopped while it {reason}"
            assert api("GET", "approvals")["questions"] == []
            assert_all_is_listed(user, variant)

        def retry_until(status):
            api("POST", f"tasks/{task['id']}/variants/1/retry")
            return variants_when(api, task, status)[0]

        api.server.process.send_signal(signal.SIGSTOP)
        task = new_task(user, prompt)
        restart()

        retry_until("worktree")
        wait_until((gates / "at-files").exists, 60)
        restart()
        (gates / "files").touch()

        path = retry_until("approval")["path"]
        restart("waited for approval")
        assert approve(user, path)["started"] == []

        retry_until("container")
        wait_until((gates / "at-host").exists, 60)
        restart()
        (gates / "host").touch()

        retry_until("container")
        wait_until(lambda: user.odh("exec", path, "--", "ls", "/tmp/at-inside").returncode == 0, 60)
        restart()
        ok(user, "exec", path, "--", "touch", "/tmp/inside")
        [container] = user.engine.containers()

        retry_until("agent")
        restart()

        # No test could hit the moment between sending the prompt and recording that.
        retry_until("waiting")
        kill(api)
        with closing(sqlite3.connect(user.home / ".local/state/opendevhub/odh.db")) as database:
            database.execute("UPDATE variants SET details = json_set(details, '$.step', 'agent')")
            database.commit()
        assert report(user, "task", "show", task["id"])["variants"][0]["step"] == "failed"
        restart()

        [asked] = retry_until("waiting")["permissions"]
        kill(api)
        ok(user, "task", "answer", task["id"], 1, asked["id"], "once")
        assert "last saw" in user.odh("task", "list").stderr
        api = Api(user)
        [done] = variants_when(api, task, "done")
        assert done["input_tokens"] == 2000 and prompts_in(hosted.requests[-1]) == [prompt]
        assert Path(path, "once").read_text() == "ran\n"
        assert user.engine.containers() == [container]

    kill(api)
    ok(user, "task", "dismiss", task["id"], "--force")
    assert git(user, "branch", "--format=%(refname:short)") == "main"
    assert states(user) == [] and user.engine.containers() == []
    assert not Path(path).parent.exists()


def test_a_link_is_cut_in_mid_task(docker_user, node):
    user = docker_user
    script = f"echo early > work; {gate('/tmp', 'go')}; echo late >> work; echo > /tmp/ended"
    with Hosted(user) as hosted:
        hosted.describe()
        commit_all(user)
        node.host(hosted)
        node.add_for(user)
        api = Api(user)
        task = new_task(user, f"run {script}", "node=far", "node=far")
        here = f"tasks/{task['id']}"
        winner, _ = variants_when(api, task, "working", "working")
        name = f"odh-{winner['environment']}"
        assert winner["node"] == "far" and user.engine.containers() == []
        wait_until(lambda: api("GET", f"{here}/variants/1/diff")["files"], 30)

        node.cut()
        variants_when(api, task, "unreachable", "unreachable")
        node.cli("exec", name, "touch", "/tmp/go")
        node.cli("exec", name, "sh", "-c", "until [ -e /tmp/ended ]; do sleep 0.1; done")
        assert "unreachable" in api("POST", f"{here}/pick", {"variant": 1}, 409)["error"]
        node.mend()
        variants_when(api, task, "done", "working")

        # Its commit cannot come home, which must not pass for a branch that is ready.
        in_the_way = user.write(Path(winner["path"]) / "work", "mine")
        ok(user, "exec", winner["path"], "--", "sh", "-c", "git add work; git commit -m work")
        ok(user, "stop", winner["path"])
        assert "your work" in api("POST", f"{here}/pick", {"variant": 1}, 409)["error"]
        in_the_way.unlink()
        ok(user, "up", winner["path"])
        api("POST", f"{here}/pick", {"variant": 1})
        assert git(user, "show", f"{winner['branch']}:work") == "early\nlate"
        assert "+early" in ok(user, "task", "diff", task["id"], 2)

    git(user, "merge", "--ff-only", winner["branch"])
    left = report(user, "task", "dismiss", task["id"])["variants"]
    assert left[0]["path"] is None and "kept" in left[1]["failure"]
    ok(user, "task", "dismiss", task["id"], "--force")
    assert states(user) == [] and node.containers() == []
