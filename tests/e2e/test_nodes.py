"""`odh node` and /api/nodes, against a real sshd and engine."""

import os
import pty
import socket
from pathlib import Path

import pytest
from environments import Api, describe, inside, ok, report
from harness import wait_until
from runtime_driver import Driver
from web_client import events


def states(user):
    return [it["state"] for it in report(user, "node", "list")["nodes"]]


def refusal(user, *args, status=1):
    result = user.odh("node", *args)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stderr


def folders(home):
    return list(home.glob(".local/*/opendevhub/nodes/*"))


def test_every_odh_shares_one_connection_until_the_node_is_removed(docker_user, node):
    user, logins = docker_user, node.logins()
    assert "no nodes" in ok(user, "node", "list")
    node.introduce(user)
    added = report(user, "node", "add", "far", "--name", "big")
    assert added["state"] == "connected" and added["engine"] == "docker"
    assert added["cpus"] == len(os.sched_getaffinity(0)) and added["memory_bytes"] > 1 << 28
    assert "connected, load" in ok(user, "node", "list")
    assert report(user, "node", "add", "far")["name"] == "big"
    assert "the node big already" in refusal(user, "add", "far", "--name", "other")
    assert "another --name" in refusal(user, "add", "tester@far", "--name", "big")
    assert node.logins() == logins + 1

    node.hang_up()
    lists = [user.start(user.odh_argv("node", "list")) for _ in range(4)]
    assert all("connected, load" in it.communicate()[0] for it in lists)
    assert node.logins() == logins + 2

    # Nothing that could use the connection is in a sandbox's reach.
    (folder,) = folders(user.home)
    assert folder.stat().st_mode & 0o077 == 0
    seen = user.odh("run", "-c", f"echo started; ls {folder}/control {folder}/engine")
    assert seen.stdout == "started\n", seen.stderr

    assert "The nodes are: big" in refusal(user, "remove", "far", status=2)
    ok(user, "node", "remove", "big")
    assert states(user) == [] and folders(user.home) == []
    wait_until(lambda: not node.connections())


def test_host_keys_are_checked_and_only_a_terminal_is_asked(docker_user, node):
    user = docker_user
    node.introduce(user)
    known = user.home / ".ssh/known_hosts"
    known.write_text(f"{node.address} {(node.root / 'user-key.pub').read_text()}")
    assert "Host key verification failed" in refusal(user, "add", "far")
    known.write_text("")
    assert "Host key verification failed" in refusal(user, "add", "far")
    assert states(user) == [] and folders(user.home) == [] and known.read_text() == ""

    ours, theirs = pty.openpty()
    os.fchmod(theirs, 0o666)
    adding = user.start(["setsid", "--ctty", *user.odh_argv("node", "add", "far")], stdin=theirs)
    asked = b""
    while b"continue connecting" not in asked:
        asked += os.read(ours, 1000)
    os.write(ours, b"yes\n")
    assert "is connected" in adding.communicate(timeout=60)[0]
    logins = node.logins()
    os.close(ours)
    os.close(theirs)
    assert states(user) == ["connected"] and node.logins() == logins


def test_the_forwards_and_commands_of_an_ssh_config_are_left_out(docker_user, node):
    user = docker_user
    node.introduce(user)
    with open(user.home / ".ssh/config", "a") as config:
        config.write(
            "LocalForward 127.0.0.1:4501 127.0.0.1:22\nRemoteForward 127.0.0.1:4502 127.0.0.1:22\n"
            f"PermitLocalCommand yes\nLocalCommand touch {user.home}/ran\nRemoteCommand sleep 60\n"
            "RequestTTY force\nLogLevel QUIET\n"
        )

    def effects():
        found = [(user.home / "ran").exists()]
        for side, port in ((user.engine, 4501), (node, 4502)):
            with side.network(), socket.socket() as probe:
                found.append(probe.connect_ex(("127.0.0.1", port)) == 0)
        return found

    assert report(user, "node", "add", "far")["state"] == "connected"
    assert not any(effects())
    user.start(["ssh", "far"])
    wait_until(lambda: all(effects()))


@pytest.mark.parametrize(
    "program, script, reason",
    [
        ("uname", "echo Other", "it is Other Other, and the helper"),
        (
            "docker",
            "echo permission denied >&2; exit 1",
            "docker: permission denied; podman: broken",
        ),
    ],
)
def test_an_unfit_machine_is_refused_and_left_clean(docker_user, node, program, script, reason):
    node.introduce(docker_user)
    faulty = {program: script, "podman": "echo broken >&2; exit 1"}
    try:
        for name, text in faulty.items():
            os.chmod(node.file(f"bin/{name}", f"#!/bin/sh\n{text}\n"), 0o755)
        before = folders(node.home)
        assert reason in refusal(docker_user, "add", "far")
    finally:
        for name in faulty:
            (node.root / "bin" / name).unlink()
    assert folders(node.home) == before and folders(docker_user.home) == []
    wait_until(lambda: not node.connections())


def test_a_key_that_may_not_forward_is_explained_and_a_jump_host_works(docker_user, node):
    node.introduce(docker_user)
    authorized = node.root / "user-key.pub"
    key = authorized.read_text()
    try:
        authorized.write_text("no-port-forwarding " + key)
        assert "does not forward" in refusal(docker_user, "add", "far")
    finally:
        authorized.write_text(key)
    node.introduce(docker_user, "behind")
    with open(docker_user.home / ".ssh/config", "a") as config:
        config.write("ProxyJump far\n")
    logins = node.logins()
    assert report(docker_user, "node", "add", "behind")["state"] == "connected"
    assert node.logins() == logins + 2


def test_a_node_with_an_environment_goes_only_by_force_and_keeps_it(docker_user, node):
    user = docker_user
    node.add_for(user)
    describe(user, image=node.glibc)
    assert user.call(["sh", "-ec", "git init; git add .; git commit -m one"]).returncode == 0
    ok(user, "up", "--no-agent", "--node", "far")
    inside(user, "echo kept > file")
    assert report(user, "node", "list")["nodes"][0]["environments"] == 1
    assert "still has 1 environment." in refusal(user, "remove", "far")
    assert "stay there" in ok(user, "node", "remove", "far", "--force")
    ok(user, "node", "add", "far")
    assert inside(user, "cat file") == "kept\n"


def test_an_unreachable_node_says_why_and_goes_only_by_force(docker_user, node):
    user, driver = docker_user, Driver(docker_user)
    node.add_for(user)
    assert driver("least_loaded", placed=["local"] * 50) == "far"
    assert driver("least_loaded", placed=["far"] * 50) == "local"
    engineless = Driver(user, DOCKER_HOST="unix:///none", CONTAINER_HOST="unix:///none")
    assert engineless("least_loaded", placed=["far"] * 50) == "far"
    node.cut()
    assert driver("least_loaded", placed=["local"] * 50) == "local"
    assert "no machine can run it" in engineless.error("least_loaded")
    assert "unreachable: ssh: connect to host" in ok(user, "node", "list")
    assert "--force" in refusal(user, "remove", "far")
    assert "files stay there" in ok(user, "node", "remove", "far", "--force")
    assert states(user) == []


def test_the_server_does_not_repeat_a_refused_login(docker_user, node):
    user = docker_user
    node.add_for(user)
    authorized = node.root / "user-key.pub"
    key = authorized.read_text()

    def attempts():
        return node.log.read_text().count("authenticating user")

    before = attempts()
    try:
        authorized.write_text("")
        node.hang_up()
        api = Api(user)
        wait_until(lambda: "Permission denied" in api("GET", "nodes")["nodes"][0]["detail"])
        for _ in range(5):
            api("GET", "environments")
        wait_until(lambda: "tries again" in api("GET", "nodes")["nodes"][0]["detail"])
        assert attempts() == before + 1
    finally:
        authorized.write_text(key)
    assert states(user) == ["connected"]
    wait_until(lambda: api("GET", "nodes")["nodes"][0]["state"] == "connected")


def test_a_node_that_never_stops_talking_is_cut_short(docker_user, node):
    node.introduce(docker_user)
    shell = Path(node.shell)
    quiet = shell.read_text()
    try:
        shell.write_text("#!/bin/sh\nyes | head -c 200000000 && touch ~/all-was-heard\n")
        assert "cannot add far" in refusal(docker_user, "add", "far")
    finally:
        shell.write_text(quiet)
    assert not (node.home / "all-was-heard").exists()
    assert report(docker_user, "node", "add", "far")["state"] == "connected"


def test_the_server_notices_a_cut_and_reconnects(docker_user, node):
    user = docker_user
    node.introduce(user)
    api = Api(user)
    assert api("GET", "nodes") == {"nodes": []}
    assert "not an ssh destination" in api("POST", "nodes", {"destination": "-V"}, 400)["error"]
    api("DELETE", "nodes/far", status=404)
    with api.open("GET", "events") as stream:
        changes = (data for topic, data in events(stream) if topic == "node")

        def until(state):
            return next(it for it in changes if it["state"] == state)

        assert api("POST", "nodes", {"destination": "far"})["state"] == "connected"
        until("connected")
        for silently in (False, True):
            node.cut(silently)
            assert until("unreachable")["detail"]
            assert api("GET", "nodes")["nodes"][0]["state"] == "unreachable"
            node.mend()
            assert until("connected")["cpus"]
        assert api("DELETE", "nodes/far") == {"left": ""}
        until("removed")

        # It follows another odh too.
        ok(user, "node", "add", "far", "--name", "again")
        assert until("connected")["name"] == "again"
        ok(user, "node", "remove", "again")
        until("removed")
    assert folders(user.home) == []
