"""odh run is transparent: arguments, streams, exit statuses and signals."""

import json
import os
import signal
import subprocess
import uuid

import pytest
from box import deaf_to_sigterm, running
from harness import wait_until


def unique_sleep():
    return f"600.{uuid.uuid4().int % 10**9}"


def test_arguments_arrive_unchanged(box):
    result = box.call(box.run_argv("--", "printf", "[%s]", "a b", "", "-d", "--help"))
    assert (result.returncode, result.stdout, result.stderr) == (0, "[a b][][-d][--help]", "")


def test_bytes_that_are_not_utf8_arrive(native):
    result = native.call(native.run_argv("--", "printf", "%s") + [b"\xff\xfe"], text=False)
    assert result.stdout == b"\xff\xfe"


def test_streams_pass_through(box):
    result = box.run("cat; echo err >&2", input="in" * 100_000)
    assert (result.stdout, result.stderr) == ("in" * 100_000, "err\n")


def test_streams_can_be_reopened_but_gain_nothing(box):
    box.write(box.home / "in", "given\n")
    command = " ".join(box.run_argv("-c"))
    box.host(f"{command} 'cat /dev/stdin > /dev/stdout; ! echo x > /dev/stdin' < ~/in > ~/out")
    assert (box.home / "out").read_text() == (box.home / "in").read_text() == "given\n"


def test_a_file_given_for_output_cannot_be_read(box):
    log = box.write(box.home / "log", "SECRET\n")
    command = " ".join(box.run_argv("-c"))
    assert box.host(f"{command} 'cat /dev/stderr; echo more >&2' 2>> ~/log") == ""
    assert log.read_text().endswith("more\n")


def test_other_descriptors_and_folders_stay_outside(native):
    command = " ".join(native.run_argv("-c"))
    assert native.host(f"{command} 'ls /proc/$$/fd; :' 7< ~").split() == ["0", "1", "2"]
    assert native.host(f"{command} 'echo ran' < ~ || echo $?") == "125\n"


@pytest.mark.parametrize(
    "argv, status",
    [
        (["sh", "-c", "exit 7"], 7),
        (["sh", "-c", "kill -KILL $$"], 137),
        (["no-such-program"], 127),
        (["/etc/passwd"], 126),
    ],
)
def test_exit_status(box, argv, status):
    result = box.call(box.run_argv("--", *argv))
    assert (result.returncode, result.stdout) == (status, "")


def test_timeout_ends_even_a_command_that_ignores_sigterm(native):
    argv = native.run_argv("--report", "report", "--timeout", "2", "-c", "echo started; sleep 600")
    result = native.call(deaf_to_sigterm(argv))
    report = json.loads((native.workspace / "report").read_text())
    assert (result.returncode, result.stdout, report["status"]) == (124, "started\n", 124)
    assert native.ok("echo quick", "--timeout", "60") == "quick\n"


def test_sigterm_to_the_runner(box):
    seconds = unique_sleep()
    process = box.paused(f"sleep {seconds} &", "")
    process.terminate()
    assert process.wait(20) == 143
    assert running(seconds) == []


def test_a_signal_to_the_whole_group_arrives_once(box):
    process = box.start(box.run_argv("--", *box.signal_counter("SIGUSR1")), process_group=0)
    assert process.stdout.readline() == "ready\n"
    os.killpg(process.pid, signal.SIGUSR1)
    assert process.stdout.readline() == "got\n"
    assert process.communicate("\n")[0] == ""


def test_signalling_its_group_does_not_reach_the_caller(box):
    command = " ".join(box.run_argv("-c"))
    script = f"{command} 'sleep 600 & kill -TERM 0; wait' || echo $?; echo caller lives"
    assert box.host(script, process_group=0) == "143\ncaller lives\n"


def test_nothing_outlives_the_run(box):
    seconds = unique_sleep()
    assert box.run(f"setsid sleep {seconds} & exit 0", timeout=20).returncode == 0
    assert running(seconds) == []


def test_nothing_outlives_a_killed_runner(box):
    seconds = unique_sleep()
    process = box.paused(f"sleep {seconds} &", "")
    assert running(seconds)
    process.kill()
    wait_until(lambda: not running(seconds))


def test_twenty_runs_at_once(box):
    box.write(".env", "SECRET")
    script = "set -e; mkdir d{0}; echo {0} > d{0}/f; mv d{0} e{0}; cat e{0}/f; ! cat .env"
    runs = [box.start(box.run_argv("-c", script.format(n))) for n in range(20)]
    assert [(run.communicate()[0], run.wait()) for run in runs] == [
        (f"{n}\n", 0) for n in range(20)
    ]
    assert len(json.loads(box.odh("log", "--json", "--limit", 50).stdout)) == 20


def test_the_workspace_is_the_checkout_or_the_flag(native):
    native.repository()
    inner = native.write("a/b/keep").parent
    assert native.ok("pwd; touch ../../top", cwd=inner) == f"{inner}\n"
    native.refused("touch ../../other", "--workspace", inner, cwd=inner)
    assert native.run("true", "--workspace", "missing").returncode == 125
    assert native.run("true", cwd="/").returncode == 125


def test_a_nested_run_says_so(box):
    result = box.run(" ".join(box.run_argv("--", "true")))
    assert result.returncode == 125 and "nested" in result.stderr


def test_a_bad_config_never_runs_the_command(native):
    path = native.configure(sandbox={"on_failure": "run", "domain": []})
    result = native.run("touch ran")
    assert result.returncode == 125 and f"{path}:1" in result.stderr
    assert not (native.workspace / "ran").exists()
    native.policy()
    native.ok("touch ran")


def test_a_failed_set_up_refuses_unless_told_to_run(native):
    argv = native.odh_argv("run", "--backend", "absent", "--", "touch", native.home / "ran")
    result = native.call(argv)
    assert result.returncode == 125 and "absent" in result.stderr
    assert not (native.home / "ran").exists()
    native.policy(on_failure="run")
    result = native.call(argv)
    assert result.returncode == 0 and "unconfined" in result.stderr
    assert (native.home / "ran").exists()
    outcomes = [run["outcome"] for run in json.loads(native.odh("log", "--json").stdout)]
    assert sorted(outcomes) == ["setup_failed", "unconfined"]


def test_a_backend_that_fails_at_launch_is_125(native):
    real = subprocess.getoutput("command -v bwrap")
    flag = native.root / "broken"
    wrapper = native.write(
        native.home / "bin/bwrap",
        f'#!/bin/sh\n[ -e {flag} ] && echo "bwrap: out of order" >&2 && exit 1\nexec {real} "$@"\n',
    )
    wrapper.chmod(0o755)
    native.backend, native.env["PATH"] = "bubblewrap", f"{wrapper.parent}:{native.env['PATH']}"
    native.ok("true")
    flag.touch()
    result = native.run("echo ran")
    assert (result.returncode, result.stdout) == (125, "") and "out of order" in result.stderr


def test_a_backend_program_planted_in_the_workspace_is_not_used(native):
    native.write(".venv/bin/bwrap", f"#!/bin/sh\ntouch {native.home}/escaped\n").chmod(0o755)
    native.backend = "bubblewrap"
    native.ok("true", env={"PATH": f"{native.workspace}/.venv/bin:{native.env['PATH']}"})
    assert not (native.home / "escaped").exists()


def test_switched_off_is_visible(native):
    native.policy(enabled=False)
    result = native.run("touch ~/ran; exit 3")
    assert result.returncode == 3 and "unconfined" in result.stderr
    assert (native.home / "ran").exists()


def test_bad_usage(user):
    for args in (["run"], ["run", "--timeout", "x", "--", "true"], ["run", "--what", "-c", ":"]):
        assert user.odh(*args).returncode == 2
    assert "--scope" in user.odh("run", "--help").stdout


def test_the_log_holds_no_environment_values(native):
    native.policy(env_whitelist=["@defaults", "TOKEN"])
    assert native.ok("echo $TOKEN", env={"TOKEN": "hunter2"}) == "hunter2\n"
    (run,) = json.loads(native.odh("log", "--json").stdout)
    assert (run["status"], run["backend"]) == (0, "native")
    for path in (native.home / ".local/state/opendevhub").glob("odh.db*"):
        assert not path.is_file() or b"hunter2" not in path.read_bytes()


def test_the_report_cannot_be_steered_through_a_link(native):
    victim = native.write(native.home / "victim", "intact")
    native.ok(f"ln -s {victim} out.json", "--report", "out.json")
    assert victim.read_text() == "intact"
    assert json.loads((native.workspace / "out.json").read_text())["status"] == 0


@pytest.mark.parametrize(
    "limits, within, beyond, status, target",
    [
        ({"wall_seconds": 0.2}, None, "sleep 600", 124, "wall time"),
        (
            {"memory_mb": 100},
            "python3 -c 'import time; x = b\"x\" * 20_000_000; time.sleep(0.2)'",
            "python3 -c 'import time; x = b\"x\" * 300_000_000; time.sleep(600)'",
            137,
            "memory",
        ),
        (
            {"processes": 10},
            "for n in 1 2 3; do sleep 0.2 & done; wait",
            "for n in {1..30}; do sleep 600 & done; wait",
            137,
            "processes",
        ),
    ],
)
def test_limits_say_which_was_hit(box, limits, within, beyond, status, target):
    box.policy(limits=limits)
    if within:
        box.ok(within)
    result, report = box.report(beyond)
    assert result.returncode == status and f"limit on {target}" in result.stderr
    assert [(each["kind"], each["target"]) for each in report["denials"]] == [("limit", target)]


def test_a_suspended_server_is_passed_over(native):
    native.server.process.send_signal(signal.SIGSTOP)
    assert native.ok("echo ran", timeout=30) == "ran\n"


def test_an_unanswered_question_is_explained(native):
    native.policy(unlisted_domains="ask")
    run = native.paused("curl -s http://unlisted.test/ &", "", "--report", "report")
    assert "unlisted.test:80 is waiting for approval" in run.stderr.readline()
    run.communicate("\n", 60)
    report = json.loads((native.workspace / "report").read_text())
    assert [denial["target"] for denial in report["denials"]] == ["unlisted.test:80"]


def test_a_timeout_ends_all_of_an_unconfined_command(native):
    native.policy(enabled=False)
    seconds = unique_sleep()
    result = native.run(f"sleep {seconds}; echo late", "--timeout", "0.3", timeout=30)
    assert (result.returncode, running(seconds)) == (124, [])
