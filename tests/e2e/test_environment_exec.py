"""`odh exec`, over a link of its own and over the server's."""

import signal

import pytest
from environments import approve, describe, inside, links_of, ok
from harness import need, wait_until
from test_run_terminal import CTRL_C, Terminal


@pytest.fixture(params=["alone", "served"])
def user(request, docker_user):
    describe(docker_user)
    ok(docker_user, "up")
    if request.param == "served":
        docker_user.serve()
        wait_until(lambda: links_of(docker_user))
    return docker_user


def test_it_is_transparent(user):
    def run(*argv, **options):
        return user.odh("exec", "--", *argv, **options)

    result = run("sh", "-c", 'echo "$0"; echo err >&2; exit 7', "--help [a,b]")
    assert (result.returncode, result.stdout, result.stderr) == (7, "--help [a,b]\n", "err\n")
    assert [run(program).returncode for program in ("missing", "/etc/passwd")] == [127, 126]
    data = bytes(range(256)) * 40_000
    assert run("cat", input=data, text=False).stdout == data
    assert run("true", input=data, text=False).returncode == 0
    piped = user.call(
        [
            "bash",
            "-c",
            '"$@" | head -n 1; echo ${PIPESTATUS[0]}',
            "-",
            *user.odh_argv("exec", "--", "yes"),
        ]
    )
    assert (piped.stdout, piped.stderr) == ("y\n141\n", "")

    script = 'trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done # waiting'
    for sent, status in [(signal.SIGTERM, 9), (signal.SIGKILL, -9)]:
        process = user.start(user.odh_argv("exec", "--", "sh", "-c", script))
        assert process.stdout.readline() == "ready\n"
        process.send_signal(sent)
        assert process.wait(20) == status
    wait_until(lambda: "# waiting" not in inside(user, "ps"))

    inside(user, "(sleep 1; echo late; touch survived) &")
    wait_until((user.workspace / "survived").exists)

    terminal = Terminal(user)
    terminal.type(" ".join(user.odh_argv("exec", "--", "sh")) + "\n")
    terminal.expect("project # ")
    terminal.resize(31, 99)
    terminal.type("sleep 0.3; stty size; echo $TERM >/tmp/term; tail -f /tmp/term\n")
    terminal.expect("31 99\\s+vt100")
    terminal.type(CTRL_C + "exit 5\n")
    terminal.expect("outer> ")
    terminal.type("echo status $?\n")
    terminal.expect("status 5")


def test_the_server_follows_a_container_that_something_else_restarts(docker_user):
    user = docker_user
    describe(user)
    user.serve()
    ok(user, "up")
    wait_until(lambda: links_of(user))
    (container,) = user.engine.containers()
    user.engine.cli("stop", container)
    wait_until(lambda: not links_of(user))
    user.engine.cli("start", container)
    wait_until(lambda: links_of(user))
    # Only the server's link is in use. A child of its helper has that name too, until it execs.
    wait_until(lambda: inside(user, "ps | grep -c '[i]nside serve'") == "1\n")
    assert inside(user, "echo $PPID") == inside(user, "echo $PPID")
    # A container can end its helper, or fill the link with nonsense, and gains nothing by it.
    user.odh("exec", "--", "sh", "-c", "yes nonsense > /proc/$PPID/fd/1")
    assert inside(user, "echo again; ! mv /.odh-bin /old") == "again\n"


def test_a_command_has_the_users_variables(docker_user):
    user = docker_user
    remote = {
        "FROM_HOST": "${localEnv:GIVEN}",
        "PATH": "${containerEnv:PATH}:/more",
        "DROPPED": None,
    }
    describe(
        user,
        image=user.engine.glibc,
        remoteUser="dev",
        containerEnv={"DROPPED": "1"},
        remoteEnv=remote,
        postCreateCommand="echo 'echo noise; export PROBED=first' > ~/.profile",
    )
    user.env["GIVEN"] = "value-at-start"
    approve(user)
    ok(user, "up")
    user.serve()
    wait_until(lambda: links_of(user))
    script = "echo $(id -un) $PROBED $FROM_HOST ${PATH##*:} ${DROPPED-unset}"
    assert inside(user, script, env={"GIVEN": "now"}) == "dev first now /more unset\n"
    inside(user, "echo 'export PROBED=second' > ~/.profile")
    assert inside(user, "echo $PROBED") == "second\n"
    stored = [path.read_bytes() for path in (user.home / ".local").rglob("*") if path.is_file()]
    assert stored and not any(b"value-at-start" in content for content in stored)


def test_the_ssh_agent_is_lent_only_when_the_user_says_so(docker_user):
    user = docker_user
    describe(user, image=user.engine.glibc, remoteUser="dev")
    ok(user, "up")
    socket = user.env["SSH_AUTH_SOCK"] = str(user.home / "agent")
    user.start([need("ssh-agent"), "-D", "-a", socket]).stdout.readline()
    made = user.call(
        ["sh", "-ec", "ssh-keygen -q -t ed25519 -N '' -C my-key -f ~/key; ssh-add ~/key"]
    )
    assert made.returncode == 0, made.stderr
    assert inside(user, "ssh-add -l || echo status $?") == "status 2\n"
    user.configure(environments={"ssh_agent": True})
    assert "my-key" in inside(user, "ssh-add -l")
