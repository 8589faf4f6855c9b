"""Tasks, with real OpenCode and a scripted model."""

import json
from pathlib import Path

import pytest
from environments import Api, approve, describe, ok, report, states
from harness import wait_until
from hosted import KEY, Hosted
from tasks import commit_all, git, new_task, prompts_in, status_of, variants_when
from web_client import events


def test_from_the_prompt_to_a_merge(docker_user):
    user = docker_user
    prompt = "run touch made; cat /proc/sys/kernel/random/uuid > made; echo two >> old"
    with Hosted(user) as hosted:
        hosted.describe(postAttachCommand="sleep 1000")
        user.write("old", "one\n")
        commit_all(user)
        api = Api(user)
        with api.open("GET", "events") as stream:
            task = new_task(user, prompt, "model=mock/m", "model=mock/other,agent=build", "")
            assert next(it for topic, it in events(stream) if topic == "task")["id"] == task["id"]
        here, number = f"tasks/{task['id']}", task["id"]
        assert task["base"] == git(user, "rev-parse", "HEAD")
        first, second, third = variants_when(api, task, "waiting", "waiting", "waiting")
        assert {it["model"] for it in hosted.requests} == {"m", "other"}
        assert first["page"].endswith(f"/session/{first['conversation']}")
        [asked] = first["permissions"]
        assert "touch made" in asked["resources"]
        assert f"odh task answer {number} 1 {asked['id']}" in ok(user, "task", "show", number)

        ok(user, "task", "answer", number, 1, asked["id"], "once")
        permissions = f"environments/{second['environment']}/agent/permissions"
        api("POST", f"{permissions}/{second['permissions'][0]['id']}", {"choice": "once"})
        first, second, third = variants_when(api, task, "done", "done", "waiting")
        assert (second["input_tokens"], second["output_tokens"]) == (2000, 200)
        assert second["cost"] == pytest.approx(0.009) and second["permissions"] == []
        made = [Path(it["path"], "made").read_text() for it in (first, second)]
        assert made[0] != made[1] and not (user.workspace / "made").exists()
        files = api("GET", f"{here}/variants/2/diff")["files"]
        assert [(it["path"], it["status"]) for it in files] == [
            ("made", "added"),
            ("old", "modified"),
        ]
        assert f"+{made[1]}" in files[0]["patch"]
        shown = ok(user, "task", "diff", number)
        assert f"+{made[0]}" in shown and "Variant 3:\nNothing has changed." in shown
        api("POST", f"{here}/variants/1/retry", status=409)

        picked = api("POST", f"{here}/pick", {"variant": 2})
        assert (picked["state"], picked["picked"]) == ("picked", 2)
        assert [it["step"] for it in picked["variants"]] == ["stopped", "picked", "stopped"]
        assert sorted(states(user)) == ["running", "stopped", "stopped"]
        assert git(user, "-C", second["path"], "status", "--porcelain") == ""
        assert git(user, "log", "-1", "--format=%an: %s", second["branch"]) == f"Tester: {prompt}"
        assert "picked already" in api("POST", f"{here}/pick", {"variant": 1}, 409)["error"]
        assert f"+{made[0]}" in ok(user, "task", "diff", number, 1)

    kept = report(user, "task", "dismiss", number)["variants"]
    assert [it["path"] for it in kept] == [first["path"], second["path"], None]
    assert "uncommitted" in kept[0]["failure"] and not Path(third["path"]).exists()
    forced = api("POST", f"{here}/dismiss", {"force": True})["variants"]
    assert [it["path"] for it in forced] == [None, second["path"], None]
    git(user, "merge", "--ff-only", second["branch"])
    assert (user.workspace / "made").read_text() == made[1]
    ok(user, "task", "dismiss", number)
    assert git(user, "branch", "--format=%(refname:short)") == "main"
    assert states(user) == [] and user.engine.containers() == []


@pytest.mark.parametrize("version", [1, 2], ids=["v1", "v2"])
def test_one_failure_leaves_the_others_and_a_retry_goes_on(docker_user, version):
    user = docker_user
    with Hosted(user, version) as hosted:
        hosted.describe()
        commit_all(user)
        api = Api(user)
        variants = ["--variant", "model=mock/absent", "--variant", "model=mock/m"]
        text = "\ufeffDo this:\r\nfail\r\n"
        result = user.odh("task", "new", "-", *variants, "--wait", "--json", input=text)
        assert result.returncode == 1, result.stderr
        task = json.loads(result.stdout)
        assert (task["title"], task["prompt"]) == ("Do this:", "Do this:\nfail")
        absent, refused = task["variants"]
        assert status_of(absent) == "failed" and "mock/absent" in absent["failure"]
        assert refused["activity"] == "failed"
        reason = "the model says no" if version == 1 else "HTTP 400"
        wait_until(lambda: reason in ok(user, "task", "show", task["id"]))

        api("POST", f"tasks/{task['id']}/variants/2/retry")
        variants_when(api, task, "failed", "done")
        told, again = prompts_in(hosted.requests[-1])
        assert told == "Do this:\nfail" and "Go on" in again
        ok(user, "stop", refused["path"])
        assert variants_when(api, task, "failed", "stopped")[1]["can_retry"]

        models = hosted.config["provider"]["mock"]["models"]
        models["absent"] = models["m"]
        hosted.save()
        user.odh("task", "retry", task["id"], 1, "--wait")
        request = [it for it in hosted.requests if it.get("tools")][-1]
        assert request["model"] == "absent" and prompts_in(request).count(told) == 1


def test_variants_that_need_approval(docker_user):
    user = docker_user
    with Hosted(user) as hosted:
        hosted.describe(capAdd=["NET_ADMIN"])
        commit_all(user)
        api = Api(user)

        dropped = report(user, "task", "new", "Hello", "--wait", status=3)
        assert len(api("GET", "approvals")["questions"]) == 1
        api("POST", f"tasks/{dropped['id']}/pick", {"variant": 1}, 409)
        [gone] = report(user, "task", "dismiss", dropped["id"])["variants"]
        assert (gone["step"], gone["path"]) == ("stopped", None)
        assert api("GET", "approvals")["questions"] == []

        task = new_task(user, "Hello", "", "", "")
        waiting = variants_when(api, task, "approval", "approval", "approval")
        [question] = api("GET", "approvals")["questions"]
        assert {it["waits_for"] for it in waiting} == {question["fingerprint"]}
        api("POST", f"environments/{waiting[0]['environment']}/keep-stopped")
        failed = variants_when(api, task, "failed", "failed", "failed")
        assert "not approved" in failed[2]["failure"] and user.engine.containers() == []

        # The third comes to wait for other settings.
        hosted.describe(waiting[2]["path"], capAdd=["SYS_ADMIN"])
        for number in (1, 2, 3):
            ok(user, "task", "retry", task["id"], number)
        variants_when(api, task, "approval", "approval", "approval")
        del user.env["MODEL_KEY"]
        approve(user)
        variants_when(api, task, "done", "done", "approval")
        assert {it["key"] for it in hosted.requests} == {f"Bearer {KEY}"}

        picked = report(user, "task", "pick", task["id"], 1)["variants"]
        assert [it["step"] for it in picked] == ["picked", "stopped", "stopped"]
        assert api("GET", "approvals")["questions"] == []
        assert sorted(states(user)) == ["absent", "running", "stopped"]


def test_a_pick_cancels_a_start(docker_user):
    user = docker_user
    with Hosted(user) as hosted:
        slow = "grep -q -- -1$ $(git rev-parse --git-dir)/HEAD || sleep 1000"
        hosted.describe(initializeCommand=slow)
        commit_all(user)
        approve(user)
        api = Api(user)
        task = new_task(user, "run echo half > work; sleep 1000", "", "")
        winner, _ = variants_when(api, task, "working", "container")
        wait_until(Path(winner["path"], "work").exists, 60)
        picked = report(user, "task", "pick", task["id"], 1)["variants"]
        assert [it["step"] for it in picked] == ["picked", "stopped"]
        assert git(user, "show", f"{winner['branch']}:work") == "half"
        wait_until(lambda: [it["working"] for it in api("GET", "agents")["agents"]] == [0])
        assert sorted(states(user)) == ["absent", "running"]


def test_dismiss_takes_a_variants_own_worktree_and_no_other(docker_user):
    user = docker_user
    describe(user, capAdd=["NET_ADMIN"])
    commit_all(user)
    api = Api(user)
    task = new_task(user, "Hello", "")
    [variant] = variants_when(api, task, "approval")
    git(user, "-C", variant["path"], "switch", "-q", "--detach")
    git(user, "worktree", "add", "-q", "../mine", variant["branch"])
    draft = user.write("../mine/draft")
    for _ in range(2):
        [gone] = report(user, "task", "dismiss", task["id"], "--force")["variants"]
        assert gone["path"] is None and not Path(variant["path"]).exists()
        assert draft.exists()


def test_mistakes_are_named_before_anything_is_made(docker_user):
    user = docker_user

    def refusal(*args, status=2):
        result = user.odh("task", *args)
        assert result.returncode == status, result.stderr
        return result.stderr

    user.write("file")
    assert "git" in refusal("new", "Hello")
    commit_all(user)
    assert "no devcontainer config" in refusal("new", "Hello")
    describe(user)
    assert "odh serve" in refusal("new", "Hello", status=1)
    api = Api(user)
    assert "empty" in refusal("new", " ")
    assert "names no commit" in refusal("new", "Hello", "--from", "absent")
    assert "model=PROVIDER/MODEL" in refusal("new", "Hello", "--variant", "modle=a/b")
    assert "PROVIDER/MODEL" in refusal("new", "Hello", "--variant", "model=plain")
    assert "absent" in refusal("new", "Hello", "--variant", "node=absent")
    assert "at most 16" in refusal("new", "Hello", *["--variant", "agent=a"] * 17)
    for size, words in [(256 << 10, "names no commit"), ((256 << 10) + 1, "256 KiB")]:
        assert words in user.odh("task", "new", "-", "--from", "absent", input="a" * size).stderr
    assert "no such task" in refusal("show", "7", status=1)
    body = {"project": str(user.workspace), "prompt": "Hello"}
    for wrong in ({"project": "project"}, {"prompt": 1}, {"variants": [{"modle": "a/b"}]}):
        api("POST", "tasks", body | wrong, 400)
    api("GET", "tasks/7", status=404)
    assert api("GET", "tasks") == report(user, "task", "list") == {"tasks": []}

    task = api("POST", "tasks", body)
    assert "Commit one" in variants_when(api, task, "failed")[0]["failure"]
    api("GET", f"tasks/{task['id']}/variants/2/diff", status=404)
    api("POST", f"tasks/{task['id']}/pick", {"variant": 2}, 400)
