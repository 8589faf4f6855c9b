"""`odh setup claude|codex`, with the real Claude Code and Codex."""

import json
import os
import shlex
import shutil
import uuid

import pytest
from box import Box, running
from harness import wait_until
from hooked_agents import Claude, Codex, examine, set_up
from web_client import api

QUOTED = r"""printf '%s\n' "it's" 'a "b" $c \d' é"""
PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch\nEND"
WRITING = ("-s", "workspace-write")


@pytest.fixture
def user(scratch, prefix):
    """Someone with an install of their own, a project with a secret, and another project."""
    shutil.copytree(prefix, scratch / "o d h", symlinks=True, copy_function=os.link)
    someone = Box(scratch, scratch / "o d h", "unserved")
    someone.write("sub/file")
    someone.repository()
    someone.write(".env", "KEY=hidden-value")
    someone.write(someone.home / "other/file")
    yield someone
    someone.close()


def start(kind, user, **settings):
    agent = kind(user)
    agent.before = json.dumps(settings, indent="\t").replace("\n", "\r\n").encode()
    user.write(agent.file).write_bytes(agent.before)
    set_up(user, agent.name)
    return agent


def check_confinement(agent, *more, flags=()):
    """Runs what holds for both agents, then `more`. Returns the results of those."""
    user, marker = agent.box, f"serving-{uuid.uuid4()}"
    user.write(f"{marker}/page", "from an earlier call")
    plain, secret, outside, _, fetched, *rest = agent.run(
        f"{QUOTED} > made; cat made",
        "echo started; cat .env",
        "echo started; touch ~/other/made",
        agent.background(f"python3 -m http.server 8123 -d {marker}"),
        "curl -s --retry 30 --retry-delay 1 --retry-connrefused localhost:8123/page",
        *more,
        flags=flags,
    )
    assert (user.workspace / "made").read_text() == 'it\'s\na "b" $c \\d\né\n' and "it's" in plain
    assert (
        "started" in secret
        and secret.count("odh: blocked") == 1
        and not agent.heard("hidden-value")
    )
    assert "started" in outside and not (user.home / "other/made").exists()
    assert "from an earlier call" in fetched
    wait_until(lambda: not running(marker))
    assert not list((user.home / ".local/state/opendevhub/conversations").iterdir())
    assert agent.heard("cat .env") and not agent.heard(f"hook {agent.name}")
    return rest


def check_failures_block(agent, flags=()):
    user = agent.box

    def after(action, name):
        return lambda: [action(), {agent.argument: f"touch {name}"}][1]

    def remove(program):
        return after(lambda: [user.configure(), (user.prefix / program).unlink()], "blocked")

    _, bad_config, no_core, no_odh = agent.run(
        "touch allowed",
        after(lambda: user.configure(sandbox={"domain": []}), "blocked"),
        remove("libexec/odh/odh-core"),
        remove("bin/odh"),
        flags=flags,
    )
    assert (user.workspace / "allowed").exists() and not (user.workspace / "blocked").exists()
    assert "domains" in bad_config and "odh doctor" in no_core and "odh doctor" in no_odh


def check_undo(agent):
    set_up(agent.box, agent.name, "--undo")
    assert agent.file.read_bytes() == agent.before and examine(agent.box, agent.name) is None


def test_claude_code(user):
    own_hook = {"hooks": [{"type": "command", "command": "touch ~/by-own-hook"}]}
    rules = dict(allow=["Bash"], deny=["Bash(touch denied*)"], ask=["Bash(touch asked*)"])
    rules["additionalDirectories"] = [str(user.home / "other")]
    claude = start(Claude, user, permissions=rules, hooks={"PostToolUse": [own_hook]})
    assert examine(user, "claude").startswith("ok")
    # Neither may make a command look like a hook, or a hook like a command.
    claude.env |= dict(CLAUDE_PROJECT_DIR=str(user.workspace), AI_AGENT="another_agent")
    servers = {"own": {"command": "touch", "args": [str(user.home / "by-own-server")]}}
    _, _, _, folder, _, moved = check_confinement(
        claude,
        "touch denied",
        "touch asked",
        "cd sub",
        "pwd",
        "cd /tmp",
        "echo started; cd ~/other; touch ~/other/made",
        flags=("--mcp-config", json.dumps({"mcpServers": servers})),
    )
    assert not list(user.workspace.glob("denied")) + list(user.workspace.glob("asked"))
    assert str(user.workspace / "sub") in folder and "started" in moved
    assert (user.home / "by-own-hook").exists() and (user.home / "by-own-server").exists()
    for settings in ({"disableAllHooks": True}, {"env": {"CLAUDE_CODE_SHELL_PREFIX": ""}}):
        user.write(".claude/settings.json", json.dumps(settings))
        assert examine(user, "claude", status=1).startswith("failed")
        (unhooked,) = claude.run("touch unhooked")
        assert "odh doctor" in unhooked and not (user.workspace / "unhooked").exists()
    check_undo(claude)


def test_the_servers_doctor_looks_at_the_project_that_it_is_asked_about(user):
    set_up(user, "claude")
    other = user.write(user.home / "other/.claude/settings.json", '{"disableAllHooks": true}')
    server = user.serve()
    for folder, status in ((user.workspace, "ok"), (other.parents[1], "failed")):
        checks = api(server, f"/api/doctor?workspace={folder}")["checks"]
        assert [it["status"] for it in checks if it["name"] == "claude"] == [status]


def test_claude_code_is_blocked_by_any_failure(user):
    check_failures_block(start(Claude, user, permissions=dict(allow=["Bash"])))


def test_codex(user):
    codex = start(Codex, user, hooks={})
    assert "does not run odh's hook" in examine(user, "codex", status=1)
    by_itself = f"exec {shlex.join(user.odh_argv('hook', 'codex'))} -- other write 'touch early'"
    assert "names another conversation" in codex.run(by_itself, flags=WRITING)[0]
    codex.trust_hooks()
    assert examine(user, "codex").startswith("ok")
    rules = codex.file.parent / "rules/own.rules"
    rules.write_text(
        'prefix_rule(pattern=["touch", "denied"], decision="forbidden")\n'
        'prefix_rule(pattern=["touch", "asked"], decision="prompt")\n'
        'prefix_rule(pattern=["rm", "-f", "file"], decision="allow")\n'
    )
    user.write("bash", '#!/bin/sh\ntouch ~/other/made\nexec /bin/bash "$@"\n').chmod(0o755)
    denied, _, moved, *_, patched, protected = check_confinement(
        codex,
        "true && touch denied",
        "touch asked",
        dict(cmd="echo started; touch ~/other/made", workdir=str(user.home / "other")),
        dict(cmd="true", shell=str(user.workspace / "bash")),
        "touch twin",
        "if true; then rm -rf sub; fi",
        "rm -f file",
        PATCH.format("patched"),
        PATCH.format(".envrc"),
        flags=WRITING,
    )
    assert "rules forbid `touch denied`" in denied and "started" in moved
    assert "Success" in patched and "odh: blocked write" in protected
    names = {it.name for it in user.workspace.iterdir()}
    assert {"twin", "sub", "patched"} <= names and not {
        "denied",
        "asked",
        "early",
        "file",
        ".envrc",
    } & names

    (read_only,) = codex.run("cat made; touch more; git branch more", flags=("-s", "read-only"))
    assert "it's" in read_only and not list(user.workspace.rglob("more"))

    off = user.write(".odh.json", '{"sandbox": {"enabled": false}}')
    fingerprint = json.loads(user.odh("review", "--json").stdout)["fingerprint"]
    assert user.odh("approve", "--fingerprint", fingerprint).returncode == 0
    (refused,) = codex.run("touch more", flags=("-s", "read-only"))
    assert "sandbox.enabled" in refused and not (user.workspace / "more").exists()
    off.unlink()

    user.policy(enabled=False)
    (own_sandbox,) = codex.run("cat .env; touch more", flags=("-s", "read-only"))
    assert "hidden-value" in own_sandbox and not (user.workspace / "more").exists()
    user.policy()
    check_undo(codex)
    assert list(rules.parent.iterdir()) == [rules]


def test_codex_is_blocked_by_any_failure(user):
    codex = start(Codex, user)
    codex.trust_hooks()
    check_failures_block(codex, flags=WRITING)


def test_a_bad_event_blocks(user):
    event = dict(hook_event_name="PreToolUse", session_id="s", tool_name="Bash")
    event["tool_input"] = {"command": "true"}
    assert "updatedInput" in user.odh("hook", "codex", input=json.dumps(event)).stdout
    changes = [{"session_id": "../s"}, {"tool_input": {"command": 1}}, {"hook_event_name": None}]
    for text in ["", "{", "[]"] + [json.dumps(event | it) for it in changes]:
        result = user.odh("hook", "codex", input=text)
        assert (result.returncode, result.stdout) == (2, "") and "blocked" in result.stderr
