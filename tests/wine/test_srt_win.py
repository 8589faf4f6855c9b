"""`odh run` through a stand-in for srt-win, which confines nothing."""

import functools
import http.server
import json
import shutil
import signal
import threading
import uuid

import pytest
from box import running
from harness import wait_until
from wine_user import native, windows_path


def with_sleeper(box, *options):
    """Starts a command that has started a sleeper, and that ends when stdin does."""
    mark = uuid.uuid4().hex
    process = box.start(box.odh_argv("run", *options, "errand", "leave", mark))
    assert process.stdout.readline() == "ready\n", process.stderr.read()
    wait_until(lambda: running(f"sleep\0{mark}"))
    return process, mark


@pytest.fixture
def web_port(tmp_path):
    (tmp_path / "index.html").write_text("hello")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.server_port
        server.shutdown()


@pytest.mark.parametrize("served", [False, True])
def test_grants_come_before_the_command_and_go_after_it(box, served):
    if served:
        box.serve()
    secret, data = box.write(".env"), box.write("../../shared/private/file").parent.resolve()
    box.configure(sandbox={"deny_read": [windows_path(data)]})
    result = box.run("--report", "report.json", "-c", 'echo "a  b"&& echo err>&2&& cd&& exit 7')
    assert (result.returncode, result.stderr) == (7, "err\n")
    assert result.stdout == f'"a  b"\n{native(box.workspace)}\n'
    assert json.loads((box.workspace / "report.json").read_text())["backend"] == "srt-win"
    acl = ["acl grant", "exec", "acl revoke", "acl restore", "acl forget"]
    assert box.steps() == ["wfp verify", *acl] and box.is_tidy()
    grant = next(json.loads(each["input"]) for each in box.calls() if each["input"])
    assert native(box.workspace) in grant["write"]
    assert {native(secret), native(data)} <= set(grant["denyRead"])
    assert native(box.home) not in grant["read"] + grant["write"]


def test_arguments_streams_and_environment(box):
    box.serve()
    words = ["", "a b", 'q"q', "end\\", '\\"', "a \\", "%PATH%", "&|<>^", "*", "é 日本", "l\nl"]
    assert json.loads(box.errand("args", *words).stdout) == words
    data = bytes(range(256)) * 4096
    assert box.errand("cat", input=data, text=False).stdout == data
    env = json.loads(box.errand("env", env={"SECRET": "x", "TZ": "UTC"}).stdout)
    assert "TZ=UTC" in env and "SECRET=x" not in env
    assert any(each.endswith("sandbox-temp") for each in env)
    flood = box.start(box.odh_argv("run", "errand", "flood"))
    assert flood.stdout.readline() == "y\n"
    flood.stdout.close()
    assert flood.wait(60) == 9


def test_finding_the_program(box):
    box.serve()
    box.write("local.cmd", "@errand args %*\n")
    box.write("text.exe", "not a program")
    assert box.run("local").returncode == 127
    words = ["a b", "x&echo>injected", "plain"]
    assert json.loads(box.run("./local", *words).stdout) == words
    assert not (box.workspace / "injected").exists()
    for args, cause in ((["./local", "%PATH%"], "batch file"), (["-c", "a\nb"], "first line")):
        result = box.run(*args)
        assert result.returncode == 126 and cause in result.stderr
    assert box.run("./text").returncode == 126


def test_nothing_outlives_a_run(box):
    box.serve()
    for end, status in (
        (lambda process: process.stdin.close(), 0),
        (lambda process: process.send_signal(signal.SIGINT), 130),
        (lambda process: process.kill(), -9),
    ):
        process, mark = with_sleeper(box)
        end(process)
        assert process.wait(60) == status
        wait_until(lambda: not running(mark) and box.is_tidy())
    process, mark = with_sleeper(box, "--timeout", "5")
    assert process.wait(60) == 124 and "--timeout is 5" in process.stderr.read()
    wait_until(lambda: not running(mark))


@pytest.mark.parametrize("generation", ["current", "older"])
def test_the_proxy_is_where_the_firewall_allows(box, web_port, generation):
    (box.tools / generation).touch()
    rules = {"domains": [f"127.0.0.1:{web_port}"], "accept_unenforced": ["*"]}
    box.configure(sandbox=rules)
    port, answer = box.errand("get", f"http://127.0.0.1:{web_port}/").stdout.split("\n", 1)
    assert 60080 <= int(port) <= 60089 and answer.endswith("hello")
    box.configure(sandbox=rules | {"domains": []})
    assert " 403 " in box.errand("get", f"http://127.0.0.1:{web_port}/").stdout


def test_the_older_generation_has_no_file_rules(box):
    (box.tools / "older").touch()
    result = box.errand("exit", 3)
    assert result.returncode == 125 and "cannot enforce confined writes" in result.stderr


@pytest.mark.parametrize("served", [False, True])
def test_the_older_generation_runs_what_was_accepted(box, served):
    (box.tools / "older").touch()
    box.configure(sandbox={"accept_unenforced": ["*"]})
    if served:
        box.serve()
    result = box.run("--report", "report.json", "-c", "errand cat&& exit 3", input="fed")
    assert (result.returncode, result.stdout) == (3, "fed")
    assert "writes" in (box.workspace / "report.json").read_text()
    assert set(box.steps()) == {"exec"} and box.is_tidy()


def test_auto_names_the_backend_that_would_do(box):
    result = box.errand("exit", 3, env={"OLS_SANDBOX": "auto"})
    assert result.returncode == 125 and "--backend srt-win" in result.stderr
    box.configure(sandbox={"accept_unenforced": ["workspace_protection"]})
    assert box.errand("exit", 3, env={"OLS_SANDBOX": "auto"}).returncode == 3


@pytest.mark.parametrize(
    "fault, cause",
    [("absent", '" install`'), ("leaky", "let a connection through"), ("grant-fails", "owns")],
)
def test_a_broken_installation_refuses_the_run(box, fault, cause):
    (box.tools / fault).touch()
    result = box.run("-c", "echo ran")
    assert (result.returncode, result.stdout) == (125, "") and cause in result.stderr
    assert "exec" not in box.steps() and box.is_tidy()


def test_the_variable_chooses_the_program(box):
    assert box.errand("exit", 3).returncode == 3
    other = shutil.copytree(box.tools, box.root / "other")
    (other / "leaky").touch()
    inside = shutil.copytree(box.tools, box.workspace / "tools")
    for path, cause in (
        (native(other / "srt-win.exe"), "let a connection through"),
        (native(inside / "srt-win.exe"), "could replace"),
        ("tools\\srt-win.exe", "SRT_WIN_PATH is not the absolute path"),
    ):
        result = box.errand("exit", 3, env={"SRT_WIN_PATH": path})
        assert result.returncode == 125 and cause in result.stderr


def test_with_the_sandbox_off(box):
    box.configure(sandbox={"enabled": False})
    result = box.errand("exit", 3)
    assert result.returncode == 3 and "running unconfined" in result.stderr
    assert box.run("--timeout", "0.5", "errand", "sleep").returncode == 124
