"""Settings that people have from srt and from OpenCode's sandbox plugins."""

import json

import pytest


def srt(box, **settings):
    return box.write(box.home / ".srt-settings.json", json.dumps(settings))


def test_file_rules_apply_and_every_command_agrees(box):
    for name in ("a.key", "notes", "locked/open/file"):
        box.write(name, "content")
    box.write(box.home / "data/id_1", "content")
    box.write(box.home / "data/public", "content")
    rules = dict(
        denyRead=["**/*.key", "~/data/id_*"],
        allowWrite=[".", "~/data", "locked/open"],
        denyWrite=["locked"],
    )
    file = srt(box, filesystem=rules)
    box.ok("cat notes ~/data/public locked/open/file; touch new ~/data/new")
    for script in ("cat a.key", "cat ~/data/id_1", "touch locked/open/new"):
        assert "content" not in box.refused(script)
    why = box.odh("why", "--read", "a.key")
    assert why.returncode == 1 and str(file) in why.stdout
    shown = json.loads(box.odh("config", "show", "--json").stdout)["settings"]
    assert shown["sandbox.deny_write"]["item_sources"] == [f"{file}:1"]


@pytest.mark.parametrize("flags", [[], ["--ini"]])
def test_a_new_config_leaves_them_in_force(native, flags):
    native.write("secret", "content")
    native.write("open", "content")
    srt(native, filesystem=dict(denyRead=["secret"]))
    (native.home / ".config/opendevhub/odh.json").unlink(missing_ok=True)
    assert native.odh("config", "init", *flags).returncode == 0
    native.ok("cat open")
    assert "content" not in native.refused("cat secret")


def test_a_write_denial_above_the_workspace_holds(native):
    srt(native, filesystem=dict(allowWrite=["."], denyWrite=["~"]))
    native.ok("ls")
    native.refused("touch new")


def test_the_variable_replaces_the_file(native):
    port = native.web_server()
    srt(native, network=dict(allowedDomains=[]))
    fetch = f"curl -fsS 127.0.0.1:{port}"
    native.refused(fetch)
    settings = json.dumps(dict(network=dict(allowedDomains=[f"127.0.0.1:{port}"])))
    assert native.ok(fetch, env={"OPENCODE_SANDBOX_CONFIG": settings}) == "hello"


def test_keys_that_are_not_honoured_are_named(native):
    srt(native, allowPty=True)
    for command in (["config", "check"], ["doctor"]):
        assert "allowPty is not honoured" in native.odh(*command).stdout


def test_a_denial_that_cannot_be_enforced_runs_nothing(native):
    srt(native, filesystem=dict(denyRead=["../*/secret*"]))
    result = native.run("echo ran")
    assert (result.returncode, result.stdout) == (125, "")
    assert "filesystem.denyRead" in result.stderr


@pytest.mark.parametrize("cause", ["OPENCODE_DISABLE_SANDBOX", ".srt-settings.json"])
def test_switched_off_is_visible(native, cause):
    native.write(native.home / "outside", "content")
    native.refused("cat ~/outside")
    if cause.endswith(".json"):
        srt(native, disabled=True)
    else:
        native.env[cause] = "1"
    result = native.run("cat ~/outside")
    assert result.stdout == "content" and "unconfined" in result.stderr and cause in result.stderr
    for command in (["config", "check"], ["doctor"], ["why", "--read", "x"], ["log"]):
        assert cause in native.odh(*command, "--json").stdout


@pytest.mark.parametrize("exists", [False, True])
def test_a_command_cannot_write_the_file(box, exists):
    file = srt(box) if exists else box.home / ".srt-settings.json"
    box.policy(allow_write=["~"], deny_write=["!~/.srt-settings.json"])
    box.ok("echo x > ~/other")
    for script in ("echo x > {}", "mv ~/other {}", "ln -sf ~/other {}"):
        box.refused(script.format(file))
    assert file.read_text() == "{}" if exists else not file.exists()
