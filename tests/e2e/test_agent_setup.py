"""`odh setup opencode` and `odh doctor`, with real OpenCode."""

import json

from harness import wait_until
from hooked_agents import examine, set_up
from opencode import Session


def hand_config_to_setup(opencode, **more):
    """Saves the config as a person might, without odh's plugin. Returns its bytes."""
    config = {key: value for key, value in opencode.config.items() if key != "plugin"} | more
    text = "// mine\n" + json.dumps(config, indent="\t").removesuffix("\n}") + ", // last\n}\n"
    opencode.config_file.write_bytes(text.replace("\n", "\r\n").encode())
    opencode.config = None
    opencode.env["PATH"] += f":{opencode.program.parent}"
    return opencode.config_file.read_bytes()


def test_both_modes_keep_the_users_settings_and_undo_restores_them(opencode):
    for name in ("by-srt", "a.by-block", "open"):
        opencode.write(name, f"content of {name}\n")
    srt = {"filesystem": {"denyRead": ["by-srt"]}}
    opencode.write(opencode.home / ".srt-settings.json", json.dumps(srt))
    before = hand_config_to_setup(
        opencode,
        bash_sandbox={"deny_workspace_patterns": ["*.by-block"]},
        permission={
            "external_directory": "allow",
            "bash": {"*": "allow", "touch forbidden*": "deny"},
        },
    )
    reading = "cat open by-srt a.by-block; touch ~/escaped"
    escaped = opencode.home / "escaped"

    notes = " ".join(set_up(opencode, "opencode")["notes"])
    assert ".srt-settings.json apply" in notes and "bash_sandbox block" in notes
    assert (opencode.home / ".config/opendevhub/odh.json").exists()
    assert set_up(opencode, "opencode")["changed"] == []
    read, _ = opencode.does(opencode.shell(reading), opencode.shell("touch forbidden"))
    assert "content of open" in read and not escaped.exists()

    assert set_up(opencode, "opencode", "--mode", "tool")["mode"] == "tool"
    session = Session(opencode)
    opencode.last = None
    session.start(
        ("bash_sandboxed", {"command": "touch forbidden"}),
        ("bash_sandboxed", {"command": "cat open by-srt a.by-block"}),
        ("bash_sandboxed", {"command": "touch ~/escaped"}),
        opencode.shell("touch ~/escaped"),
    )
    (question,) = wait_until(session.questions, 90)
    assert len(opencode.results()) == 3 and "content of open" in opencode.results()[1]
    assert not escaped.exists()
    session.answer(question, "once")
    wait_until(escaped.exists)
    assert not opencode.heard("content of by-srt") and not opencode.heard("content of a.by-block")
    assert not (opencode.workspace / "forbidden").exists()

    set_up(opencode, "opencode", "--mode", "wrap")
    assert b"bash_sandboxed" not in opencode.config_file.read_bytes()
    set_up(opencode, "opencode", "--undo")
    assert opencode.config_file.read_bytes() == before
    assert not (opencode.home / ".config/opendevhub/odh.json").exists()


def test_doctor_asks_opencode_whether_it_loads_the_plugin(opencode):
    hand_config_to_setup(opencode)
    assert examine(opencode, "opencode") is None
    set_up(opencode, "opencode", "--mode", "tool")
    assert examine(opencode, "opencode") == "ok: the plugin is loaded, in tool mode"
    if opencode.version == 1:
        opencode.env["OPENCODE_PURE"] = "1"
    else:
        opencode.write("opencode.json", json.dumps({"plugins": ["-*"]}))
    assert "does not load odh's plugin" in examine(opencode, "opencode", status=1)


def test_bad_usage_and_a_bad_config_change_nothing(user):
    for words in (["vim"], ["claude", "--mode", "tool"], ["opencode", "--mode", "fast"], []):
        assert user.odh("setup", *words).returncode == 2
    config = user.configure(sandbox={"domain": []})
    refused = user.odh("setup", "opencode")
    assert refused.returncode == 2 and "domains" in refused.stderr
    assert [it for it in user.home.rglob("*") if it.is_file()] == [config]
