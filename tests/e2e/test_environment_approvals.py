"""A start that waits for approval, through the CLI and the API."""

import json

from environments import CONFIG, Api, approve, describe, inside, ok, report, states
from web_client import events


def capabilities(user):
    (container,) = user.engine.containers()
    return user.engine.inspect(container)["HostConfig"]["CapAdd"] or []


def waiting(user):
    return report(user, "approvals", "list")["questions"]


def test_approving_starts_exactly_what_was_reviewed(docker_user):
    user = docker_user
    describe(user, capAdd=["SYS_PTRACE"])
    blocked = user.odh("up")
    first = report(user, "review", status=3)["fingerprint"]
    assert blocked.returncode == 3 and "SYS_PTRACE" in blocked.stdout and first in blocked.stderr
    assert user.engine.containers() == [] and "needs approval" in ok(user, "ls")

    describe(user, capAdd=["NET_ADMIN"])
    stale = user.odh("approve", "--fingerprint", first)
    assert (
        stale.returncode == 3
        and "NET_ADMIN" in stale.stdout
        and "nothing was approved" in stale.stderr
    )
    assert report(user, "approvals", "list")["approvals"] == []
    second = report(user, "up", status=3)["fingerprint"]
    assert [question["fingerprint"] for question in waiting(user)] == [second]
    ok(user, "approvals", "answer", waiting(user)[0]["id"], "deny")
    assert waiting(user) == [] and "needs approval" not in ok(user, "ls")

    report(user, "up", status=3)
    assert len(waiting(user)) == 1
    assert approve(user)["started"][0]["state"] == "running"
    assert capabilities(user) == ["NET_ADMIN"] and waiting(user) == []

    # A running container is left alone, also while its rebuild waits.
    describe(user, capAdd=["SYS_PTRACE"])
    ok(user, "up")
    report(user, "rebuild", status=3)
    assert states(user) == ["running"] and capabilities(user) == ["NET_ADMIN"]
    approve(user)
    assert capabilities(user) == ["SYS_PTRACE"]

    # A stopped one keeps its files, and so its settings, for as long as those are approved.
    inside(user, "touch /kept")
    ok(user, "stop")
    describe(user)
    assert "odh rebuild" in user.odh("up").stderr and capabilities(user) == ["SYS_PTRACE"]
    inside(user, "test -e /kept")
    ok(user, "stop")
    ok(user, "approvals", "revoke", report(user, "approvals", "list")["approvals"][1]["id"])
    assert "no longer approved" in user.odh("up").stderr and states(user) == ["stopped"]

    describe(user, capAdd=["SYS_ADMIN"])
    assert "replaces the container" in user.odh("up").stderr
    describe(user, capAdd=["SYS_NICE"])
    approve(user)
    assert capabilities(user) == ["SYS_NICE"] and waiting(user) == []

    describe(user, capAdd=["NET_ADMIN"])
    assert not report(user, "review")["needs_approval"]
    ok(user, "approvals", "revoke", report(user, "approvals", "list")["approvals"][0]["id"])
    report(user, "rebuild", status=3)
    reasons = " ".join(it["reason"] for it in report(user, "approvals", "list")["decisions"])
    assert all(word in reasons for word in ("denied", "approved", "revoked"))


def test_one_review_covers_the_sandbox_and_the_container(docker_user):
    describe(docker_user, capAdd=["SYS_PTRACE"])
    docker_user.write(".odh.json", '{"sandbox": {"allow_write": ["~/data"]}}')
    keys = [change["key"] for change in report(docker_user, "review", status=3)["changes"]]
    assert "sandbox.allow_write" in keys and len(keys) > 1
    assert approve(docker_user)["started"] == []
    assert not report(docker_user, "review")["needs_approval"]
    docker_user.write(CONFIG, "{broken")
    assert "not reviewed" in report(docker_user, "review")["notices"][0]


def test_files_that_change_during_the_start(docker_user):
    user = docker_user
    user.write("next.json", json.dumps({"image": user.engine.busybox, "capAdd": ["SYS_PTRACE"]}))
    swap = "from=next; cp $from.json .devcontainer/devcontainer$(echo .json)"
    describe(user, initializeCommand=swap)
    approve(user)
    ok(user, "up")
    assert "SYS_PTRACE" in (user.workspace / CONFIG).read_text() and capabilities(user) == []
    ok(user, "rm")

    user.write(user.home / "private/file")
    user.write("data/file")
    mount = "type=bind,source=${localWorkspaceFolder}/data,target=/data"
    describe(user, mounts=[mount], initializeCommand="d=dat; mv ${d}a old; ln -s ~/private ${d}a")
    approve(user)
    swapped = user.odh("up")
    assert swapped.returncode == 3 and "-> ~/private" in swapped.stdout
    assert (user.workspace / "data").is_symlink() and user.engine.containers() == []


def test_a_service_cannot_swap_the_source_of_anothers_mount(docker_user):
    user = docker_user
    assert user.engine.compose
    user.write("conf/db/file", "ours")
    service = {"image": user.engine.busybox, "command": "sleep 600", "init": True}
    services = {
        "app": service | {"volumes": [".:/work"]},
        "db": service | {"volumes": ["./conf/db:/conf"], "secrets": ["key"]},
    }
    ready = {"test": ["CMD", "test", "-e", "/dev/shm/ready"], "interval": "100ms", "retries": 99}
    services["db"] |= {
        "command": "sh -c 'sleep 1; touch /conf/ready /dev/shm/ready; sleep 600'",
        "healthcheck": ready,
    }
    services["app"] |= {"depends_on": {"db": {"condition": "service_healthy"}}}
    secrets = {"key": {"file": str(user.write("key"))}}
    user.write("compose.yaml", json.dumps({"services": services, "secrets": secrets}))
    settings = {"dockerComposeFile": "compose.yaml", "service": "app", "workspaceFolder": "/work"}
    settings["postStartCommand"] = "rm conf/db/ready"
    user.write(".devcontainer.json", json.dumps(settings))
    approve(user)
    ok(user, "up")
    told = inside(
        user, "echo edited > conf/db/file; mv conf x 2>&1 || mv conf/db conf/x 2>&1 || true"
    )
    assert told.count("busy") == 2 and (user.workspace / "conf/db/file").read_text() == "edited\n"
    assert "busy" in inside(user, "rm key 2>&1 || true")
    ok(user, "stop")
    assert user.engine.cli("ps", "--quiet") == ""
    ok(user, "up")
    assert len(user.engine.cli("ps", "--quiet").split()) == 2
    user.engine.cli("rm", "--force", report(user, "ls")["environments"][0]["container"])
    ok(user, "stop")
    assert user.engine.cli("ps", "--quiet") == ""
    ok(user, "rm")
    assert user.engine.containers() == []


def test_the_api(docker_user):
    user = docker_user
    describe(user, capAdd=["SYS_PTRACE"], postCreateCommand="echo said-$((6 * 7))")
    api = Api(user)
    api("POST", "environments", {"path": "relative"}, 400)
    api("POST", "environments/unknown/up", status=404)
    at = "environments/" + api("POST", "environments", {"path": str(user.workspace)})["id"]
    pending = api("POST", at + "/up", status=409)["review"]
    assert (
        pending == api("GET", at + "/review")
        and api("GET", at)["waits_for"] == pending["fingerprint"]
    )
    api("POST", at + "/keep-stopped")
    assert api("GET", at)["waits_for"] is None and api("GET", "approvals")["questions"] == []

    def question():
        (only,) = api("GET", "approvals")["questions"]
        return f"questions/{only['id']}"

    api("POST", at + "/up", status=409)
    describe(user, capAdd=["NET_ADMIN"], postCreateCommand="echo said-$((6 * 7))")
    api("POST", at + "/approve", {"fingerprint": pending["fingerprint"]}, 409)
    api("POST", question(), {"answer": "always"}, 409)
    assert user.engine.containers() == []
    with api.open("GET", "events") as stream:
        api("POST", question(), {"answer": "always"})
        said, state = "", ""
        for topic, data in events(stream):
            said += data["text"] if topic == "progress" else ""
            state = data["state"] if topic == "environment" else state
            if "said-42" in said and state == "running":
                break
    assert capabilities(user) == ["NET_ADMIN"] and "said-42" in api("GET", at + "/logs")["text"]

    ran = api("POST", at + "/exec", {"argv": ["sh", "-c", "cat; exit 3"], "input": "given"})
    assert ran == {"status": 3, "stdout": "given", "stderr": ""}
    assert api("POST", at + "/rebuild")["state"] == "running"
    assert api("POST", at + "/stop")["state"] == "stopped"
    project = f"projects/{api('GET', 'projects')['projects'][0]['id']}"
    api("DELETE", project, status=409)
    api("DELETE", at)
    api("DELETE", project)
    assert api("GET", "environments") == {"environments": []} and user.engine.containers() == []
