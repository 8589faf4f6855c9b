"""Settings as people and editors save them give the same result, or a message with the cause."""

import json
import re

import pytest
from capped import CONFIG_FOLDER

SANDBOX = {"allow_write": ["/srv/größe"], "host_ports": [5432], "unlisted_domains": "ask"}
SRT = {"filesystem": {"denyRead": ["/srv/größe"]}, "network": {"allowLocalPorts": [5432]}}
CONTAINER = {"name": "größe", "image": "base", "appPort": 5432, "forwardPorts": [5432]}
INI = "[sandbox]\nallow_write = /srv/größe\nhost_ports = 5432\nunlisted_domains = ask\n"


def laid_out(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def settings(user):
    result = user.odh("config", "show", "--json")
    if result.returncode != 0:
        return result.stderr
    return {key: it["value"] for key, it in json.loads(result.stdout)["settings"].items()}


def review(user):
    result = user.odh("review", "--json")
    return json.loads(result.stdout)["changes"] if result.returncode == 3 else result.stderr


# By path: its text, what reads it, and a part of the result.
FILES = {
    f"{CONFIG_FOLDER}/odh.ini": (INI, settings, "[5432]"),
    f"{CONFIG_FOLDER}/odh.json": (laid_out({"sandbox": SANDBOX}), settings, "[5432]"),
    "../.srt-settings.json": (laid_out(SRT), settings, "[5432]"),
    ".odh.json": (laid_out({"sandbox": SANDBOX}), review, "/srv/größe"),
    ".devcontainer.json": (laid_out(CONTAINER), review, "127.0.0.1:5432:5432"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_it_is_saved(user, name):
    text, read, part = FILES[name]

    def result_of(changed, encoding="utf-8"):
        user.write(name).write_bytes(changed.encode(encoding))
        return read(user)

    expected = result_of(text)
    assert not isinstance(expected, str) and part in str(expected)
    same = [text.replace("\n", end) for end in ("\r\n", "\r", " \t\n\n")]
    same += [text.replace("5432", number) for number in ("5432.0", "5.432e3")]
    same += ["\ufeff" + text, text.strip(), text.replace("ask", "ASK")]
    if name.endswith(".json"):
        same += [json.dumps(json.loads(text)), "// mine\n" + text, text.replace("\n}", ",\n}")]
        same += [text.replace("\n", f" {it}\n") for it in ("/** mine **/", "/***/", '/* " // */')]
        same += [text.replace("\n", " // mine" + end) for end in ("\r\n", "\r")]
    for changed in same:
        assert result_of(changed) == expected, changed

    for encoding in ("utf-16", "cp1252"):
        assert "as UTF-8" in result_of(text, encoding)
    wrong = [f"```\n{text}```\n"]
    wrong += [text.replace("5432", number) for number in ("NaN", "Infinity", "5432.5", "true")]
    for changed in wrong:
        assert name.rsplit("/")[-1] + ":" in result_of(changed), changed


@pytest.mark.parametrize("line", ["größe = 1", "secret = größe"])
def test_a_plugins_settings_in_another_encoding(user, line):
    path = user.write(f"{CONFIG_FOLDER}/odh.ini")
    path.write_bytes(f"; für mich\n[plugin.mine]\n{line}\n".encode("cp1252"))
    assert "odh.ini:3: this is not UTF-8" in settings(user)


@pytest.mark.parametrize(
    "written, meant",
    [
        ({"filesystem": {"denyread": ["~/a"]}}, "filesystem.denyRead"),
        ({"filesystem": {"deny_read ": ["~/a"]}}, "filesystem.denyRead"),
        ({"Network": {"deniedDomains": ["a.test"]}}, "network"),
    ],
)
def test_a_misspelt_denial_of_srt_is_not_passed_over(user, written, meant):
    user.write("../.srt-settings.json", json.dumps(written))
    assert f'Write "{meant}"' in settings(user)
    user.write("../.srt-settings.json", json.dumps({"filesystem": {"somethingNew": []}}))
    assert "is not honoured" in user.odh("config", "check").stdout


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_setup_writes_nothing_into_a_comment(user, end):
    path = user.write("../.claude/settings.json")
    before = f'{{ // a{end}"model": "m" // b{end}}}'.encode()
    path.write_bytes(before)
    assert user.odh("setup", "claude").returncode == 0
    written = json.loads(re.sub(rb"// [ab][^\r\n]*", b"", path.read_bytes()))
    assert written["model"] == "m" and written["hooks"]
    assert user.odh("setup", "claude", "--undo").returncode == 0
    assert path.read_bytes() == before
