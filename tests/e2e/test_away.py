"""Environments on a node: a real sshd and engine that have none of the client's files."""

import json

import pytest
from environments import CONFIG, Api, approve, describe, inside, ok, report, states
from harness import wait_until
from hosted import Hosted, agent_when
from terminals import Screen
from test_ports import says, service
from web_client import events
from worktrees import Repository


def project(user, node, **settings):
    node.add_for(user)
    describe(user, **{"image": node.glibc, "remoteUser": "dev"} | settings)
    return Repository(user)


def refusal(user, *args, status=1):
    done = user.odh(*args)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr


def volumes(node):
    return set(node.cli("volume", "ls", "--quiet").split())


@pytest.mark.parametrize("kind", ["docker", "rootless"])
def test_from_up_to_rm(docker_user, nodes, kind):
    user, node = docker_user, nodes(kind)
    before = volumes(node)
    user.write(user.home / "dots/.vimrc", "mine")
    user.configure(environments={"mounts": ["~/dots:/mine"], "dotfiles": "~/dots"})
    user.write(".gitignore", "*.log\n")
    user.write("built", "from the context")
    user.write(
        "Dockerfile",
        f"FROM {node.glibc}\nCOPY built /built\nCOPY built /workspaces/project/\nVOLUME /spare\n",
    )
    node.add_for(user)
    config = {
        "build": {"dockerfile": "../Dockerfile", "context": ".."},
        "remoteUser": "dev",
        "initializeCommand": "touch here.log",
        "postCreateCommand": "cat file >> created.log",
    }
    user.write(CONFIG, json.dumps(config))
    repository = Repository(user)

    assert "no node" in refusal(user, "up", "--node", "near", status=2)
    waiting = report(user, "up", "--node", "far", status=3)
    assert node.containers() == [] and not (user.workspace / "here.log").exists()
    approved = user.odh("approve", "--fingerprint", waiting["fingerprint"])
    assert approved.returncode == 0 and "mount at /mine is left out" in approved.stderr
    [it] = report(user, "ls")["environments"]
    assert (it["node"], it["state"], it["notices"]) == ("far", "running", [])
    assert len(node.containers()) == 1 and user.engine.containers() == []
    assert (user.workspace / "here.log").exists() and not (user.workspace / "created.log").exists()
    seen = "id -un; pwd; cat /built ~/.vimrc created.log; git status --short; ! test -e /mine"
    assert inside(user, seen) == "dev\n/workspaces/project\nfrom the contextmineone\n"
    assert "Running postCreateCommand" in ok(user, "logs")
    assert "odh rm" in refusal(user, "up", "--node", "local", status=2)

    repository.inside("commit theirs", ".")
    assert repository.sh("git log -1 --format='%s %an'; cat theirs") == "theirs Tester\ntheirs"
    repository.sh("commit ours")
    assert inside(user, "cat ours; echo unsaved > draft") == "ours\n"
    assert "draft" in refusal(user, "rm")
    ok(user, "stop")
    assert "draft" in refusal(user, "rm")
    ok(user, "up")
    assert inside(user, "cat draft") == "unsaved\n"

    # Nothing but its volumes is left of it, and nobody has looked at them since this edit.
    inside(user, "mv draft later")
    node.clear()
    assert "later" in refusal(user, "rm") and node.containers() == []
    assert states(user) == ["absent"]
    ok(user, "rebuild")
    assert inside(user, "cat later created.log; rm later") == "unsaved\none\none\n"
    ok(user, "rm")
    assert node.containers() == [] and volumes(node) == before and states(user) == []


def test_no_path_of_this_machine_is_mounted_there(docker_user, node):
    user = docker_user
    project(user, node)
    workspace = "${localWorkspaceFolder}"
    driver = f"type=volume,source=v,target=/v,volume-opt=o=bind,volume-opt=device={workspace}"
    for settings, name in [
        ({"mounts": ["type=bind,source=/srv,target=/srv"]}, "mounts: "),
        ({"mounts": [f"type=bind,source={workspace}/file,target=/file"]}, "/file"),
        ({"mounts": [driver]}, "mounts: "),
        ({"runArgs": ["-v", f"{workspace}:/again"]}, "runArgs: "),
        ({"runArgs": ["--use-api-socket"]}, "socket"),
    ]:
        describe(user, **settings)
        said = refusal(user, "up", "--node", "far", status=2)
        assert name in said and "--node local" in said
    assert node.containers() == [] and report(user, "approvals", "list")["questions"] == []

    describe(user, mounts=[f"type=bind,source={workspace},target=/again,readonly"])
    approve(user)
    ok(user, "up", "--node", "far")
    assert inside(user, "cat /again/file; ! touch /again/new; touch new") == "one\n"
    ok(user, "rm", "--force")


def test_services_start_with_the_workspace(docker_user, node):
    user, before = docker_user, volumes(node)
    assert user.engine.compose
    user.workspace = user.write(user.home / "code/project/file").parent
    node.add_for(user)
    main = {"image": node.glibc, "volumes": ["../..:/workspaces"]}
    app = {"image": node.busybox, "volumes": ["..:/app:ro", "data:/data"], "init": True}
    app["command"] = ["sh", "-ec", "cp /app/file /data; exec httpd -f -h /data"]
    model = {"services": {"main": main, "app": app}, "volumes": {"data": {}}}
    config = {"dockerComposeFile": "compose.json", "service": "main", "remoteUser": "dev"}
    config["overrideCommand"] = True
    user.write(CONFIG, json.dumps(config | {"workspaceFolder": "/workspaces/project"}))
    bad = model | {"services": {"main": main, "app": app | {"volumes": ["./sql:/sql"]}}}
    user.write(".devcontainer/compose.json", json.dumps(bad))
    repository = Repository(user)
    assert "services.app.volumes" in refusal(user, "up", "--node", "far", status=2)

    user.write(".devcontainer/compose.json", json.dumps(model))
    repository.sh("git commit -qam mended")
    approve(user)
    ok(user, "up", "--node", "far")
    wait_until(lambda: inside(user, "wget -qO- http://app/file || :") == "one\n")
    repository.inside("commit theirs", ".")
    assert (user.workspace / "theirs").exists()
    assert "--volumes" in refusal(user, "rm")
    assert inside(user, "wget -qO- http://app/file") == "one\n"
    ok(user, "rm", "--volumes")
    assert node.containers() == [] and volumes(node) == before


def test_a_worktree_keeps_its_work_and_is_adopted(docker_user, node):
    user = docker_user
    repository = project(user, node)
    path = repository.add("try")
    ok(user, "up", path, "--node", "far")
    repository.inside("echo unsaved > draft", path)
    assert "draft" in repository.refusal("remove", "try")

    node.cut()
    assert "unreachable" in refusal(user, "rm", path)
    ok(user, "rm", path, "--force")
    assert states(user) == []
    node.mend()
    wait_until(lambda: states(user) == ["running"])
    assert "draft" in refusal(user, "rm", path)
    repository.inside("commit draft", path)
    repository.sh("git merge -q try")
    repository.remove("try")
    assert node.containers() == [] and (user.workspace / "draft").read_text().startswith("unsaved")


def test_a_node_cannot_claim_a_checkout_by_labels(docker_user, node):
    user = docker_user
    project(user, node)
    real = node.inspect(report(user, "up", "--no-agent", "--node", "far")["container"])
    ok(user, "rm")
    labels = [f"--label={name}={value}" for name, value in real["Config"]["Labels"].items()]
    node.cli("create", "--name", real["Name"].lstrip("/"), *labels, node.glibc, "true")
    assert "connected" in ok(user, "node", "list")
    for _ in range(3):
        assert states(user) == []


def test_work_after_an_unfinished_stop_is_not_removed(docker_user, node):
    user = docker_user
    stubborn = ["sh", "-c", "trap 'touch /tmp/told' TERM; while :; do sleep 0.1; done"]
    image = node.derive("stubborn", "CMD " + json.dumps(stubborn), base=node.glibc)
    project(user, node, image=image, overrideCommand=False)
    container = report(user, "up", "--no-agent", "--node", "far")["container"]
    stopping = user.start(user.odh_argv("stop"))
    wait_until(lambda: "told" in node.cli("exec", container, "ls", "/tmp"))
    stopping.kill()
    node.cli("exec", container, "touch", "/workspaces/project/late")
    node.cli("stop", "-t", "0", container)
    assert "no telling" in refusal(user, "rm")
    ok(user, "up", "--no-agent")
    assert "late" in refusal(user, "rm")


def test_another_machines_environment_is_left_alone(docker_user, node):
    user = docker_user
    project(user, node, image=node.busybox)
    first = report(user, "up", "--node", "far")["container"]
    # The same paths, and other records.
    other = {"XDG_STATE_HOME": str(user.home / "other")}
    ok(user, "node", "add", "far", env=other)
    done = user.odh("up", "--node", "far", env=other)
    assert done.returncode == 1 and "another machine" in done.stderr
    ok(user, "rm", "--force", env=other)
    assert node.containers() == [first]
    ok(user, "rm", "--force")


def test_it_is_as_if_local_and_outlasts_a_lost_link(docker_user, node):
    user = docker_user
    with Hosted(user) as hosted, service(user, 5432):
        user.configure(environments=hosted.settings | {"host_ports": [5432]})
        node.host(hosted)
        node.add_for(user)
        hosted.describe(image=node.for_opencode, remoteUser="dev", forwardPorts=[3000])
        repository = Repository(user)
        api = Api(user)
        here = "environments/" + api("POST", "environments", {"path": str(user.workspace)})["id"]
        assert api("POST", here + "/up", {"node": "far"})["node"] == "far"
        assert agent_when(api, "ready")["source"] == "host"

        inside(user, "httpd -p 127.0.0.1:3000")
        wait_until(lambda: api.forwarded_page(here, "/file").endswith(b"one\n"))
        wait_until(lambda: says(user, 5432) == "hello\nhi\nbye\n")
        terminal = api("POST", here + "/terminals", {"rows": 24, "columns": 80})["id"]
        screen = Screen(api, f"{here}/terminals/{terminal}")
        screen.type("git commit -q --allow-empty -m typed; echo $(id -un) $PWD.\n")
        screen.until(r"dev /workspaces/project\.")
        wait_until(lambda: repository.sh("git log -1 --format=%s") == "typed")

        talk = hosted.call("create", "Through a cut")
        work = (
            "echo > began; until test -e go; do sleep 0.1; done; git add began; git commit -m cut"
        )
        hosted.prompt(talk, "run " + work)
        wait_until(lambda: inside(user, "ls").startswith("began"))
        with api.open("GET", "events") as stream:
            node.cut(silently=True)
            node.cli("exec", *node.containers(), "touch", "/workspaces/project/go")
            [it] = report(user, "ls")["environments"]
            assert it["state"] == "unreachable" and "far" in it["detail"]
            stream.fp.raw._sock.settimeout(60)
            told = (data["state"] for topic, data in events(stream) if topic == "environment")
            assert "unreachable" in told
            wait_until(lambda: api("GET", "agents")["agents"] == [], 60)
            assert repository.sh("git log -1 --format=%s") == "typed"
            node.mend()
            assert "running" in told
        wait_until(lambda: repository.sh("git log -1 --format=%s") == "cut", 60)
        agent_when(api, "ready")
        assert hosted.settled(talk)["state"] == "done"
        wait_until(lambda: api.forwarded_page(here, "/file").endswith(b"one\n"))
        # The helper of the lost link had this port.
        wait_until(lambda: says(user, 5432) == "hello\nhi\nbye\n")

        api("POST", here + "/rebuild")
        agent_when(api, "ready")
        assert hosted.call("show", talk)["state"] == "done"
        api("DELETE", here + "?force=true")
        assert node.containers() == []
