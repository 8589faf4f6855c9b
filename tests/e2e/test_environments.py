"""An environment's life, on real engines."""

import json
import shutil
import signal

import pytest
from environments import approve, describe, inside, links_of, ok, report, states
from harness import wait_until

STEPS = ["onCreate", "updateContent", "postCreate", "postStart", "postAttach"]


def noting(word):
    return f"echo {word} >> steps"


def test_from_up_to_rm(engine_user):
    user = engine_user
    commands = {f"{step}Command": noting(step) for step in STEPS}
    commands["updateContentCommand"] = ["sh", "-c", noting("updateContent")]
    # Each of these waits for the other.
    meet = "touch /tmp/{}; until [ -e /tmp/{} ]; do sleep 0.05; done; echo said-$((6 * 7))"
    commands["postCreateCommand"] = {
        "a": meet.format("a", "b"),
        "b": meet.format("b", "a") + ";" + noting("postCreate"),
    }
    describe(user, **commands)

    def steps():
        taken = (user.workspace / "steps").read_text().split()
        (user.workspace / "steps").unlink()
        return taken

    first = report(user, "up")
    assert steps() == STEPS and user.engine.containers() == [first["container"]]
    assert report(user, "project", "list")["projects"][0]["path"] == str(user.workspace)
    assert inside(user, "pwd; touch /kept") == "/workspaces/project\n"
    assert ok(user, "logs").count("said-42") == 2
    assert report(user, "up") == first and steps() == ["postAttach"]

    assert report(user, "stop")["state"] == "stopped" and states(user) == ["stopped"]
    stopped = user.odh("exec", "--", "true")
    assert stopped.returncode == 1 and "odh up" in stopped.stderr
    assert report(user, "up") == first and steps() == ["postStart", "postAttach"]
    inside(user, "test -e /kept")

    assert report(user, "rebuild")["container"] != first["container"] and steps() == STEPS
    inside(user, "test ! -e /kept")
    assert "odh rm" in user.odh("project", "remove").stderr
    ok(user, "rm")
    assert user.engine.containers() == [] and states(user) == []
    ok(user, "project", "remove")
    assert [path.name for path in user.workspace.iterdir()] == [".devcontainer"]


def test_a_failed_or_cancelled_command_is_taken_up_again(docker_user):
    user = docker_user
    describe(
        user,
        onCreateCommand=noting("once"),
        postCreateCommand=r"printf '\033[31mred\033]0;title\a\n'; "
        "touch began; test -e go; exec sleep $(cat go)",
    )
    failed = user.odh("up")
    assert failed.returncode == 1 and "postCreateCommand" in failed.stderr
    assert "red" in failed.stderr and "\033" not in failed.stderr + ok(user, "logs")
    assert "status 1" in ok(user, "ls")

    user.write("go", "600")
    (user.workspace / "began").unlink()
    up = user.start(user.odh_argv("up"))
    wait_until((user.workspace / "began").exists)
    up.send_signal(signal.SIGINT)
    assert up.wait(20) == 1 and "cancelled" in up.stderr.read()
    wait_until(lambda: "sleep 600" not in inside(user, "ps"))

    (user.workspace / "began").unlink()
    up = user.start(user.odh_argv("up"))
    wait_until((user.workspace / "began").exists)
    ok(user, "stop")
    assert up.wait(20) == 1

    user.write("go", "0")
    assert report(user, "up")["failure"] is None
    assert (user.workspace / "steps").read_text() == "once\n"


def test_a_build_shows_progress_and_can_be_cancelled(docker_user):
    user = docker_user
    user.write(
        ".devcontainer/Dockerfile",
        f"FROM {user.engine.busybox}\nRUN echo at-$((6 * 7)); sleep 600\n",
    )
    user.write(".devcontainer/devcontainer.json", '{"build": {"dockerfile": "Dockerfile"}}')
    up = user.start(user.odh_argv("up"))
    assert any("at-42" in line for line in up.stderr)
    up.send_signal(signal.SIGINT)
    assert up.wait(20) == 1
    wait_until(lambda: user.engine.cli("ps", "--quiet") == "")
    assert states(user) == ["absent"]


def test_two_starts_at_once_make_one_container(docker_user):
    describe(docker_user, postCreateCommand=noting("once"))
    both = [docker_user.start(docker_user.odh_argv("up")) for _ in range(2)]
    assert [up.wait(60) for up in both] == [0, 0]
    assert len(docker_user.engine.containers()) == 1
    assert (docker_user.workspace / "steps").read_text() == "once\n"


def test_a_running_container_is_adopted_and_its_next_start_asks(docker_user):
    user = docker_user
    describe(user, capAdd=["SYS_PTRACE"])
    approve(user)
    container = report(user, "up")["container"]
    for file in user.home.glob(".local/state/opendevhub/odh.db*"):
        file.unlink()
    assert states(user) == ["running"]
    user.serve()
    wait_until(lambda: links_of(user))
    assert inside(user, "pwd") == "/workspaces/project\n"
    assert report(user, "up")["container"] == container
    ok(user, "stop")
    assert report(user, "up", status=3)["needs_approval"] and states(user) == ["stopped"]


def test_one_of_several_configs_and_a_checkout_that_is_gone(docker_user):
    user = docker_user
    assert user.odh("up").returncode == 2 and report(user, "project", "list")["projects"] == []
    for name in ("a", "b"):
        settings = {"image": user.engine.busybox, "containerEnv": {"WHICH": name}}
        user.write(f"gone/.devcontainer/{name}/devcontainer.json", json.dumps(settings))
    unclear = user.odh("up", "gone")
    assert unclear.returncode == 2 and "--name" in unclear.stderr
    ok(user, "up", "gone", "--name", "b")
    assert [user.odh("up", "gone", "--name", name).returncode for name in ("a", "typo")] == [2, 2]
    ok(user, "rebuild", "gone")
    assert inside(user, "echo $WHICH", cwd=user.workspace / "gone/.devcontainer") == "b\n"
    (user.workspace / "gone").rename(user.workspace / "old")
    shutil.copytree(user.workspace / "old", user.workspace / "gone")
    assert "odh rebuild" in user.odh("up", "gone").stderr
    shutil.rmtree(user.workspace / "gone")
    (user.workspace / "gone").symlink_to("old")
    assert states(user) == ["running"]
    ok(user, "rm", "gone")
    assert user.engine.containers() == []


def test_rm_clears_what_the_containers_root_left(docker_user):
    user = docker_user
    describe(user, image=user.engine.glibc)
    assert user.call(["git", "init", "-q"]).returncode == 0
    name = report(user, "up")["id"]
    inside(user, "mkdir -p .git/roots/own; touch .git/roots/own/file; chmod 700 .git/roots")
    ok(user, "rm")
    assert not (user.home / ".local/state/opendevhub/environments" / name).exists()
    assert user.engine.containers() == []


def test_rm_works_with_a_damaged_store_and_no_engine(docker_user):
    user = docker_user
    describe(user, runArgs=["-e", "D=${localEnv:GIVEN}"])
    approve(user)
    name = report(user, "up")["id"]
    inside(user, "touch /kept")
    ok(user, "stop")
    ok(user, "up", env={"GIVEN": "another"})
    inside(user, "test -e /kept")
    for record in (user.home / ".local/state/opendevhub/environments" / name).glob("git/arrange*"):
        record.write_text("damaged")
    assert "cannot check" in ok(user, "ls")
    user.env["DOCKER_HOST"] = f"unix://{user.home}/missing"
    assert states(user) == ["unreachable"] and user.odh("rm").returncode == 1
    ok(user, "rm", "--force")
    assert states(user) == []


@pytest.mark.parametrize("engine", ["podman"], indirect=True)
@pytest.mark.parametrize("known", [False, True])
def test_ls_runs_no_engine_from_a_checkout(engine_user, known):
    user = engine_user
    if known:
        describe(user)
        ok(user, "up")
    else:
        assert user.call(["git", "init", "-q"]).returncode == 0

    def ran_from(folder):
        marker = folder / "ran"
        user.write(folder / "podman", f"#!/bin/sh\ntouch {marker}; exit 1\n").chmod(0o755)
        env = {"PATH": f"{folder}:{user.env['PATH']}", "CONTAINER_CONNECTION": "elsewhere"}
        ok(user, "ls", env=env, cwd=user.home if known else user.workspace)
        return marker.exists()

    assert not ran_from(user.workspace / ".venv/bin") and ran_from(user.home / "bin")


def test_without_an_engine_the_message_has_the_fix(user):
    user.write(".devcontainer.json", '{"image": "localhost/none:1"}')
    result = user.odh("up")
    assert result.returncode == 1 and "docker" in result.stderr and "podman" in result.stderr
    assert user.odh("review").returncode == 0
