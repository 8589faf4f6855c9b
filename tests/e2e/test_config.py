"""`odh config`."""

import json

import pytest
from harness import ROOT

FOLDER = ".config/opendevhub"


def settings(user, *args, **options):
    shown = user.odh("config", "show", "--json", *args, **options)
    assert shown.returncode == 0, shown.stderr
    return json.loads(shown.stdout)["settings"]


def values(shown):
    return {key: setting["value"] for key, setting in shown.items()}


def test_show_gives_each_values_source(user):
    file = user.write("c.ini", "[sandbox]\ndomains = @defaults\ndomains = Git.Example.com\n")
    env = {"ODH_CONFIG": "c.ini", "HTTPS_PROXY": "http://me:hunter2@proxy.invalid:3128"}
    shown = settings(user, env=env)
    assert shown["server.port"] == {"value": 7777, "source": "default"}
    domains = shown["sandbox.domains"]
    assert (domains["value"][-1], domains["item_sources"][-1]) == ("git.example.com", f"{file}:3")
    assert domains["item_sources"][0] == "default"
    assert shown["sandbox.upstream_proxy"] == {
        "value": "http://me:***@proxy.invalid:3128",
        "source": "environment (HTTPS_PROXY)",
    }
    text = user.odh("config", "show", env=env).stdout
    assert ["git.example.com", f"{file}:3"] in [line.split() for line in text.splitlines()]
    assert "hunter2" not in text


@pytest.mark.parametrize("command", ["config check", "config show", "plugins", "doctor"])
def test_a_bad_config_exits_2_with_file_line_and_nearest_key(user, command):
    file = user.write(user.home / FOLDER / "odh.json", '{\n"sandbox": {\n"domians": []}}')
    result = user.odh(*command.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{file}:3: " in result.stderr and '"sandbox.domains"' in result.stderr


def test_check_covers_the_projects_file(user):
    (user.workspace / ".git").mkdir()
    below = user.write("src/main.c").parent
    file = user.write(".odh.json", '{"sandbox": {"deny_binaries": ["aws"]}}')
    result = user.odh("config", "check", "--json", cwd=below)
    assert json.loads(result.stdout) == {"ok": True, "files": [str(file)], "notices": []}
    assert f"aws  {file}:1" in user.odh("config", "show").stdout
    file.write_text('{"server": {"port": 1}}')
    result = user.odh("config", "check", "--json", cwd=below)
    assert result.returncode == 2
    assert json.loads(result.stdout)["error"].startswith(f"{file}:1: ")


@pytest.mark.parametrize("flags, extension", [([], "json"), (["--ini"], "ini")])
def test_init_writes_the_example_once(user, flags, extension):
    defaults = values(settings(user))
    assert user.odh("config", "init", *flags).returncode == 0
    file = user.home / FOLDER / f"odh.{extension}"
    assert file.read_text() == (ROOT / f"config/odh.example.{extension}").read_text()
    assert values(settings(user)) == defaults

    file.write_text("mine")
    for again in ([], ["--ini"], ["--config", file]):
        result = user.odh("config", "init", *again)
        assert result.returncode == 1 and "already exists" in result.stderr
    assert [(it, it.read_text()) for it in file.parent.iterdir()] == [(file, "mine")]


def test_init_takes_the_format_from_a_named_file(user):
    assert user.odh("config", "init", "--config", "new/team.ini").returncode == 0
    source = settings(user, "--config", "new/team.ini")["server.port"]["source"]
    assert source.startswith(f"{user.workspace}/new/team.ini:")
