"""Nothing that a command does keeps its guard from holding limits and covers."""

import os
import signal
import uuid

import pytest
from box import deaf_to_sigterm, running
from harness import wait_until

FLOOD = """
import os
deep = "/".join(["x" * 250] * 15)
print("ready", flush=True)
input()
for n in range(100):
    for top in (os.environ["HOME"], ".claude"):
        try:
            os.mkdir(f"{top}/{deep}/{n}")
        except OSError:
            pass
open("flooded", "w").close()
input()
exit(1)
"""


def test_denials_wait_for_a_suspended_runner_and_the_guard_does_not(native):
    run = native.start(native.run_argv("--report", "report", "--", "python3", "-c", FLOOD))
    assert run.stdout.readline() == "ready\n"
    run.send_signal(signal.SIGSTOP)
    os.waitpid(run.pid, os.WUNTRACED)
    print(file=run.stdin, flush=True)
    wait_until((native.workspace / "flooded").exists)
    native.ok("mv flooded moved")
    run.send_signal(signal.SIGCONT)
    run.communicate("\n", 60)
    assert (native.workspace / "report").read_text().count('"kind"') == 100


def test_the_time_limit_holds_while_the_guard_waits_for_the_workspace(native):
    native.ok("true")
    (lock,) = native.home.glob(".cache/opendevhub/projects/*/lock")
    holder = native.start(["flock", lock, "sh", "-c", "echo held; read line"])
    assert holder.stdout.readline() == "held\n"
    script = f"echo started; : > {uuid.uuid4()}"
    run = native.start(deaf_to_sigterm(native.run_argv("--timeout", "2", "--", "sh", "-c", script)))
    assert run.stdout.readline() == "started\n"
    wait_until(lambda: running(script) == [run.pid])
    holder.communicate("\n")
    assert run.wait(20) == 124


def test_memory_counts_after_the_main_thread_has_ended(native):
    native.policy(limits={"memory_mb": 100})
    source = """
import ctypes, os, sys, threading, time
def work():
    while "zombie" not in open("/proc/self/status").read():
        time.sleep(0.01)
    print("started", flush=True)
    held = b"x" * int(sys.argv[1])
    time.sleep(float(sys.argv[2]))
    os._exit(0)
threading.Thread(target=work).start()
ctypes.CDLL(None).pthread_exit(0)
"""
    for size, seconds, status in (("20_000_000", "0.2", 0), ("300_000_000", "30", 137)):
        result = native.call(native.run_argv("--", "python3", "-c", source, size, seconds))
        assert (result.stdout, result.returncode) == ("started\n", status)


@pytest.mark.parametrize("box", ["native", "bubblewrap"], indirect=True)
def test_a_folder_that_cannot_be_watched_is_looked_at_instead(box):
    """Watching a folder takes the right to list it, which a command can withhold for a moment."""
    box.write("sub/.env", "old")
    before = "chmod 300 sub; until [ -e go ]; do sleep 0.02; done; chmod 700 sub"
    script = f"{before}; echo ready; read -r; cat plain sub/.env"
    run = box.start(box.run_argv("-c", script))
    wait_until(lambda: (box.workspace / "sub").stat().st_mode & 0o777 == 0o300)
    box.host("mkdir new; echo SECRET > new/.env; echo plain > plain")
    box.host("mv sub/.env old; mv new/.env sub/.env; touch go")
    assert run.stdout.readline() == "ready\n"
    assert run.communicate("\n", 60)[0] == "plain\n"
