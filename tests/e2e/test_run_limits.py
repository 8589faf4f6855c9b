"""The limits of docs/limits.md on what a command's run, a plugin or a search meets."""

import json

from capped import KIB, MIB, names, run_capped, touch
from web_client import api

RUN = ["run", "-c", "echo ran"]


def runs(user):
    result = run_capped(user, RUN)
    assert (result.returncode, result.stdout) == (0, "ran\n"), result.stderr


def refuses(user, words):
    result = run_capped(user, RUN)
    assert (result.returncode, result.stdout) == (125, "") and words in result.stderr


def test_hidden_files(user):
    touch(user, names(29_990, "{}.env"))
    assert run_capped(user, ["why", "--read", "0.env"]).returncode == 1
    assert run_capped(user, ["why", "--read", "plain"]).returncode == 0
    touch(user, names(11, "more{}.env"))
    refuses(user, "more than 30000 files")


def test_a_secret_is_hidden_at_any_depth(user):
    path = user.write("a/" * 600 + ".env", "secret")
    user.write(path.with_name("plain"), "text")
    result = run_capped(user, ["run", "-c", f"cd {path.parent}; cat plain .env"])
    assert (result.returncode, result.stdout) == (1, "text")


def test_gits_settings(user):
    user.write("../.gitconfig", "#" * MIB)
    runs(user)
    user.write("../.gitconfig", "#" * (MIB + 1))
    refuses(user, "1 MiB")


def test_no_include_of_git_goes_unread(user):
    def include(paths):
        user.write("../.gitconfig", "".join(f"[include]\npath = {path}\n" for path in paths))

    assert user.call(["git", "init", "-q"]).returncode == 0
    user.write("../last", "[core]\nhooksPath = tools\n")
    include(names(99) + ["last"])
    assert user.odh("why", "--write", "tools/pre-commit").returncode == 1
    runs(user)
    include(names(100) + ["last"])
    refuses(user, "more than 100 files")
    include([".gitconfig"] * 2)
    runs(user)


def test_the_git_config_that_a_command_writes(native):
    native.repository()
    config = native.workspace / ".git/config"
    grow = "cd .git; (cat config; yes '#') | head -c {} > config.lock; mv config.lock config"
    assert "too large" in native.refused(grow.format(MIB + 1))
    native.ok(grow.format(MIB))
    assert config.stat().st_size == MIB


def test_denials(native):
    result, report = native.report("for n in $(seq 1000); do touch /usr/n$n; done 2>/dev/null")
    assert len(report["denials"]) == 100
    assert result.stderr.count("/usr/n") <= 16 and "92 more" in result.stderr


def test_the_name_of_a_scope(native):
    assert native.ok("echo ran", "--scope", "a" * 64) == "ran\n"
    assert native.odh("scope", "end", "a" * 64).returncode == 0
    assert "1 to 64 letters" in native.run("true", "--scope", "a" * 65).stderr


def test_a_plugins_file(user):
    for size, problem in [(KIB, "not a shared library"), (256 * MIB + 1, "larger than 256 MiB")]:
        touch(user, ["../.local/share/opendevhub/plugins/big.so"], size)
        assert problem in run_capped(user, ["plugins"]).stdout


def test_a_hooks_event(user):
    def hook(size):
        event = dict(hook_event_name="PreToolUse", session_id="s", tool_name="Bash")
        text = json.dumps(event | {"tool_input": {"command": "true"}})
        return run_capped(user, ["hook", "codex"], input=text.rjust(size))

    assert "updatedInput" in hook(16 * MIB).stdout
    refused = hook(16 * MIB + 1)
    assert (refused.returncode, refused.stdout) == (2, "") and "16 MiB" in refused.stderr


def test_the_search_for_projects(user):
    user.configure(projects={"roots": [str(user.workspace)]})
    touch(user, names(501, "{}/.devcontainer.json"))
    found = api(user.serve(), "/api/projects/found")
    # The search also has a time limit, which a busy machine may reach first.
    assert found["truncated"] and 0 < len(found["found"]) <= 500
