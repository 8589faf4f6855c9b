"""The container engine goes away under a server, and comes back."""

from environments import Api, describe, inside, links_of, ok, report, states
from harness import wait_until


def test_an_environment_outlasts_its_engine(docker_user):
    user, engine = docker_user, docker_user.engine
    describe(user)
    api = Api(user)
    before = report(user, "up")
    inside(user, "echo mine > /tmp/kept")
    wait_until(lambda: links_of(user), 60)
    command = user.start(user.odh_argv("exec", "--", "sh", "-c", "echo began; sleep 600"))
    assert command.stdout.readline() == "began\n"

    with engine.docker_down():
        assert command.wait(60) != 0 and command.stderr.read().startswith("odh: ")
        assert states(user) == ["unreachable"]
        assert api("GET", f"environments/{before['id']}")["state"] == "unreachable"
        for action in (["up"], ["rebuild"], ["rm"], ["exec", "--", "true"]):
            result = user.odh(*action)
            assert result.returncode != 0 and engine.socket in result.stderr, result.stderr
            assert "Start" in result.stderr

    assert states(user) == ["stopped"]
    # Only the engine's own reports can tell the server of this.
    engine.cli("start", before["container"])
    wait_until(lambda: links_of(user), 60)
    assert report(user, "up")["container"] == before["container"]
    assert inside(user, "cat /tmp/kept") == "mine\n"
    assert api("GET", f"environments/{before['id']}")["failure"] is None
    ok(user, "rm")
