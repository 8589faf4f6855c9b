"""Plugins that load well, and then hang or answer nonsense."""

import json
import signal

import pytest
from environments import CONFIG
from harness import User
from test_plugins import drop_in

COMMANDS = {
    "sandbox": ["run", "-c", "echo ran"],
    "approval": ["review"],
    "runtime": ["up"],
}


def start(user, kind, mode):
    drop_in(user, "unruly")
    chosen = ["unruly"] if kind == "approval" else "unruly"
    user.configure(plugins={kind: chosen}, plugin={"unruly": {"mode": mode}})
    if kind == "approval":
        user.write(".odh.json", '{"sandbox": {"domains": ["a.test"]}}')
    if kind == "runtime":
        user.write(CONFIG, '{"image": "some"}')
    return user.start(user.odh_argv(*COMMANDS[kind]))


def assert_refused(process, kind, cause):
    out, err = process.communicate(timeout=300)
    assert process.returncode == {"sandbox": 125, "approval": 3, "runtime": 1}[kind], out + err
    assert "unruly" in out + err and cause in out + err, out + err
    assert "ran\n" not in out and "\x1b" not in out + err


@pytest.mark.parametrize(
    "kind, mode, cause",
    [
        ("sandbox", "odd-status", "its probe failed"),
        ("sandbox", "garbage", "not an absolute path"),
        ("sandbox", "silent", "not an absolute path"),
        ("sandbox", "idle", "could not start a sandbox"),
        ("approval", "garbage", "unknown verdict 77"),
        ("approval", "odd-status", "it gave no reason"),
        ("runtime", "odd-probe", "its probe failed"),
        ("runtime", "garbage", "faulty answer"),
        ("runtime", "odd-state", "no state"),
        ("runtime", "odd-status", "gave no reason"),
        ("runtime", "flood", "more than 64 MiB"),
        ("runtime", "silent", "reported success, but"),
    ],
)
def test_nonsense_is_refused(user, kind, mode, cause):
    assert_refused(start(user, kind, mode), kind, cause)


def test_the_same_approval_plugin_counts_when_it_behaves(user):
    assert start(user, "approval", "none").wait(120) == 0


def test_a_hang_is_given_up(scratch, request):
    """All at once, since each takes its whole deadline."""

    def begin(kind, mode):
        user = User(scratch / f"{kind}-{mode}")
        request.addfinalizer(user.close)
        return user, start(user, kind, mode)

    cases = [
        ("sandbox", "hang-create", "its create did not return within 30 seconds"),
        ("sandbox", "hang-probe", "its probe did not return within 30 seconds"),
        ("sandbox", "hang-plan", "its plan did not return within 30 seconds"),
        ("approval", "hang-create", "its create did not return within 30 seconds"),
        ("approval", "hang-decide", "it did not answer in time"),
        ("runtime", "hang-create", "its create did not return within 30 seconds"),
    ]
    hanging = [(begin(kind, mode)[1], kind, cause) for kind, mode, cause in cases]
    _, leaving = begin("approval", "hang-destroy")

    # A pull has no deadline, so it is the user who gives up.
    _, pulling = begin("runtime", "hang-pull")
    while (line := pulling.stderr.readline()) != "hanging\n":
        assert line
    pulling.send_signal(signal.SIGINT)
    hanging.append((pulling, "runtime", "did not end when it was told to"))

    # Meanwhile a server goes on with its other work, and can be stopped.
    user = User(scratch / "served")
    request.addfinalizer(user.close)
    server = user.serve()
    hanging.append((start(user, "sandbox", "hang-create"), "sandbox", "did not return"))
    assert server.process.stderr.readline() == "hanging\n"
    assert user.odh("run", "--backend", "native", "-c", "echo ran").stdout == "ran\n"

    for process, kind, cause in hanging:
        assert_refused(process, kind, cause)
    assert leaving.wait(300) == 0
    assert json.loads(user.odh("log", "--json").stdout)[0]["outcome"] == "setup_failed"
    server.process.terminate()
    assert server.process.wait(60) == 0
