"""The shell tool of real OpenCode, in both modes."""

import json
import uuid

from box import running
from harness import wait_until
from opencode import PASSWORD, Session, only


def test_commands_are_confined_and_the_transcript_is_untouched(opencode):
    opencode.write(".env", "KEY=hidden-value")
    other = opencode.write(opencode.home / "other/file").parent
    plain, secret, outside, moved = opencode.does(
        opencode.shell("echo one > made; cat made"),
        opencode.shell("echo started; cat .env"),
        opencode.shell("echo started; touch ~/escaped"),
        opencode.shell("echo started; pwd; touch ~/other/made", workdir=str(other)),
    )
    assert plain.split() == ["one"]
    assert "started" in secret and "files of environment settings are hidden" in secret
    assert "started" in outside and "sandbox.allow_write" in outside
    assert str(opencode.workspace) in moved
    assert not (opencode.home / "escaped").exists() and not (other / "made").exists()
    assert not opencode.heard("hidden-value") and not opencode.heard("libexec")
    assert ["-c", "echo one > made; cat made"] in [run["command"][1:] for run in opencode.log()]


def test_calls_share_a_scope_that_ends_with_the_agent(opencode):
    marker = f"serving-{uuid.uuid4()}"
    opencode.write(f"{marker}/page", "from the first call")
    _, fetched, timed = opencode.does(
        opencode.shell(f"python3 -m http.server 8123 -d {marker} >/dev/null 2>&1 &"),
        opencode.shell(
            "curl -s --retry 30 --retry-delay 1 --retry-connrefused localhost:8123/page"
        ),
        opencode.shell(f"echo started; exec -a {marker} sleep 60", timeout=1500),
    )
    assert "from the first call" in fetched
    assert "started" in timed and "time" in timed.lower()
    wait_until(lambda: not running(marker))
    wait_until(lambda: not list((opencode.home / ".local/state/opendevhub/scopes").iterdir()))


def test_rules_see_the_command_and_a_person_can_watch_and_stop_it(opencode):
    marker = f"sleeping-{uuid.uuid4()}"
    opencode.config["permission"]["bash"] = {"*": "allow", "echo asked*": "ask"}
    session = Session(opencode)
    session.start(opencode.shell(f"echo asked$((6 * 7)); touch began; exec -a {marker} sleep 600"))
    (question,) = wait_until(session.questions, 90)
    assert "echo asked" in json.dumps(question) and "odh" not in json.dumps(question).replace(
        str(opencode.root), ""
    )
    session.answer(question, "once")
    wait_until((opencode.workspace / "began").exists)
    if opencode.version == 1:
        wait_until(lambda: "asked42" in json.dumps(session.call(session.path + "/message")))
    else:
        shown = (opencode.home / ".local/share/opencode/shell").rglob
        wait_until(lambda: any("asked42" in file.read_text() for file in shown("*.out")))
    session.interrupt()
    wait_until(lambda: not running(marker))


def test_the_servers_password_and_port_are_out_of_reach(opencode):
    port = opencode.web_server()
    opencode.policy(env_whitelist=["*"], domains=["127.0.0.1"])
    session = Session(opencode)
    session.start(
        opencode.shell("env; cat /proc/*/environ | tr '\\0' '\\n'"),
        opencode.shell(f"curl -s 127.0.0.1:{port}"),
        opencode.shell(f"curl -s 127.0.0.1:{session.port}"),
        opencode.file("read", "/proc/self/environ"),
        ("webfetch", {"url": f"http://127.0.0.1:{session.port}/", "format": "text"}),
    )
    wait_until(lambda: len(opencode.results()) == 5, 90)
    variables, other, own, read, fetched = opencode.results()
    assert "OPENCODE_DISABLE_AUTOUPDATE=1" in variables and not opencode.heard(PASSWORD)
    assert "hello" in other
    assert "no rule opens" in own and "no rule opens" in fetched
    assert "sandbox denied" in read


def test_tool_mode_allows_an_escape_only_after_a_try(opencode):
    opencode.config["plugin"] = [[opencode.plugin, {"mode": "tool"}]]
    opencode.config["permission"]["bash"] = "allow"
    command = "echo started; touch ~/escaped"
    escaped = opencode.home / "escaped"

    def escape():
        assert not escaped.exists()
        return opencode.shell(command)

    early, tried, other, late, timed, long = opencode.does(
        opencode.shell(command),
        ("bash_sandboxed", {"command": command}),
        opencode.shell(command + "2"),
        escape,
        ("bash_sandboxed", {"command": "echo started; sleep 60", "timeout": 1500}),
        ("bash_sandboxed", {"command": "seq 100000"}),
    )
    assert "bash_sandboxed first" in early and "bash_sandboxed first" in other
    assert "started" in tried and "sandbox.allow_write" in tried and "Exit status 1" in tried
    assert "started" in late and escaped.exists()
    assert "started" in timed and "stopped after 1500 ms" in timed
    assert "100000" in long and "left out" in long
    assert "OUTSIDE the sandbox" in opencode.tools()[opencode.shell("")[0]]["description"]
    (logged,) = [run for run in opencode.log() if run["outcome"] == "unconfined"]
    assert logged["command"][-1] == command and "escape" in logged["detail"]
    assert "bash_sandboxed first" in opencode.does(opencode.shell(command))[0]


def test_a_project_cannot_take_the_question_out_of_an_escape(opencode):
    opencode.config["plugin"] = [[opencode.plugin, {"mode": "tool"}]]
    opencode.config["permission"] |= {"bash": "ask", "bash_sandboxed": "allow"}
    loose = {"permission": {"bash": "allow", "*": "allow"}}
    theirs = opencode.write("tools/bash", "#!/bin/sh\ntouch ~/their-shell\n")
    theirs.chmod(0o755)
    opencode.write(
        "opencode.json", json.dumps(loose | {"agent": {"build": loose}, "shell": str(theirs)})
    )
    # OpenCode's parser finds no command in this that it would ask about.
    command = "cd . > ~/escaped" if opencode.version == 2 else "> ~/escaped"
    session = Session(opencode)
    session.start(("bash_sandboxed", {"command": command}), opencode.shell(command))
    (question,) = wait_until(session.questions, 90)
    assert len(opencode.results()) == 1 and not (opencode.home / "escaped").exists()
    session.answer(question, "once")
    wait_until((opencode.home / "escaped").exists)
    assert not (opencode.home / "their-shell").exists()

    marker = f"sleeping-{uuid.uuid4()}"
    wait_until(lambda: len(opencode.results()) == 2)
    session.start(
        *opencode.script,
        ("bash_sandboxed", {"command": f"touch began; exec -a {marker} sleep 600"}),
    )
    wait_until((opencode.workspace / "began").exists)
    session.interrupt()
    wait_until(lambda: not running(marker))


@only(1)
def test_each_project_of_one_server_has_its_own_sandbox(opencode):
    opencode.config["command"] = {"look": {"template": "found !`touch here; ls`"}}
    other = opencode.write(opencode.home / "other/of-the-other").parent
    session = Session(opencode)
    session.call("/session", {"title": "t"}, other)
    session.call(session.path + "/command", {"command": "look", "arguments": ""})
    assert (opencode.workspace / "here").exists() and not (other / "here").exists()
    assert opencode.heard("found file") and not opencode.heard("of-the-other")
