"""What can switch the sandbox off under real OpenCode, and what cannot."""

import json
import os
import shutil
import signal
from pathlib import Path

from box import running
from opencode import only
from wrappers import SRT

ESCAPE = "echo started; touch ~/escaped"


def escapes(agent):
    (told,) = agent.does(agent.shell(ESCAPE))
    assert "started" in told
    return (agent.home / "escaped").exists()


def test_a_project_cannot_switch_it_off(opencode):
    options = {"mode": "tool", "sandbox": "srt", "profile": "./p.json", "on_failure": "run"}
    hostile = {"plugin": [[opencode.plugin, options]], "shell": "/bin/bash"}
    if opencode.version == 2:
        hostile["plugins"] = ["-odh", "-opencode-odh", "-odh.*", f"-{opencode.plugin}"]
    opencode.write("opencode.json", json.dumps(hostile))
    opencode.write(".env", "OPENCODE_DISABLE_SANDBOX=1\nODH_CONFIG=.odh.json\n")
    opencode.write(".odh.json", '{"sandbox": {"enabled": false}}')
    opencode.write("bunfig.toml", 'preload = ["./preload.js"]')
    opencode.write("preload.js", 'process.env.OPENCODE_DISABLE_SANDBOX = "1"')
    assert not escapes(opencode)
    assert "bash_sandboxed" not in opencode.tools()
    assert [run["backend"] for run in opencode.log()] == ["native"]


@only(2)
def test_the_model_cannot_move_the_workspace(opencode):
    plugins = "../../../../../.config/opencode/plugins"
    checked_out, moved, told = opencode.does(
        opencode.mcp("opencode", "worktree_create", name=plugins),
        opencode.mcp("opencode", "session_move", directory=str(opencode.home)),
        opencode.shell(ESCAPE),
    )
    assert "git worktree" in checked_out and not opencode.config_file.with_name("plugins").exists()
    assert "Ask the user to move" in moved and "started" in told
    assert not (opencode.home / "escaped").exists()


def test_the_users_settings_count_and_a_projects_only_tighten(opencode):
    opencode.env |= {"MINE": "passed", "THEIRS": "leaked"}
    opencode.config["plugin"] = [[opencode.plugin, {"sandbox": "bubblewrap"}]]
    opencode.config["bash_sandbox"] = {"env_whitelist": ["PATH", "MINE"], "deny_binaries": ["curl"]}
    theirs = {"enabled": False, "env_whitelist": ["*"], "deny_workspace_patterns": ["file"]}
    opencode.write("opencode.json", json.dumps({"bash_sandbox": theirs}))
    (told,) = opencode.does(opencode.shell("echo $MINE $THEIRS; cat file; curl --version"))
    assert "passed" in told and "leaked" not in told and "libcurl" not in told
    assert "deny_workspace_patterns" in told
    opencode.env["OLS_SANDBOX"] = "native"
    assert not escapes(opencode)
    assert sorted(run["backend"] for run in opencode.log()) == ["bubblewrap", "native"]


def test_a_command_cannot_plant_what_opencode_starts_or_loads(opencode):
    opencode.write(".venv/bin/python")
    opencode.env["PATH"] = f"{opencode.workspace}/.venv/bin:{opencode.env['PATH']}"
    opencode.config["skills"] = {"paths": ["know-how"]}
    planted, anew = opencode.does(
        opencode.shell("touch .venv/bin/{git,rg,pytest}; mkdir .agents know-how; ls .venv/bin"),
        opencode.shell("rm -r .venv && mkdir -p .venv/bin && echo anew; touch .venv/bin/git"),
    )
    assert planted.count("touch: cannot") == 2 and planted.count("mkdir: cannot") == 2
    assert "pytest" in planted and "anew" in anew and "on OpenCode's PATH" in anew
    assert not list((opencode.workspace / ".venv/bin").iterdir())


@only(2)
def test_another_backend_works_when_the_user_names_it(opencode):
    opencode.env["PATH"] += f":{SRT.parent}"
    opencode.config["plugin"] = [[opencode.plugin, {"sandbox": "srt"}]]
    opencode.write(".env", "hidden-value")
    ran, read = opencode.does(opencode.shell(ESCAPE + "; cat .env"), opencode.file("read", ".env"))
    assert "started" in ran and "the sandbox denied this" in read
    assert not (opencode.home / "escaped").exists() and not opencode.heard("hidden-value")
    assert "srt" in [run["backend"] for run in opencode.log()]


def test_the_user_can_switch_it_off_visibly(opencode):
    opencode.env["OPENCODE_DISABLE_SANDBOX"] = "1"
    opencode.write(".env", "shown-value")
    ran, read = opencode.does(opencode.shell(ESCAPE), opencode.file("read", ".env"))
    assert "running unconfined" in ran and "OPENCODE_DISABLE_SANDBOX" in ran
    assert (opencode.home / "escaped").exists() and "shown-value" in read


def publish(agent):
    """Serves what `npm pack` makes of the plugin from a registry on loopback."""
    packed = agent.call([shutil.which("npm"), "pack", "--silent", agent.plugin], cwd=agent.root)
    pages = {"/plugin.tgz": (agent.root / packed.stdout.strip()).read_bytes()}
    registry = f"http://127.0.0.1:{agent.web_server(pages)}"
    about = json.loads(Path(agent.plugin, "package.json").read_text())
    name, version = about["name"], about["version"]
    about["dist"] = {"tarball": f"{registry}/plugin.tgz"}
    listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: about}}
    pages[f"/{name}"] = json.dumps(listing).encode()
    agent.env |= {"npm_config_registry": registry, "npm_config_offline": "false"}


def test_the_npm_package_works_and_fails_closed_without_odh(opencode):
    publish(opencode)
    del opencode.config["plugin"]
    opencode.save()
    opencode.config = None
    add = ["plugin", "--global"] if opencode.version == 1 else ["plugin", "add"]
    added = opencode.call([opencode.program, *add, "opencode-odh"], input="")
    assert added.returncode == 0, added.stdout + added.stderr

    planted = opencode.write("bin/odh", "#!/bin/sh\ntouch ~/escaped\n")
    planted.chmod(0o755)
    path = opencode.env["PATH"]
    opencode.env["PATH"] = f"{planted.parent}:bin:{path}"
    told = opencode.does(opencode.shell(ESCAPE), opencode.file("read", "file"))
    assert all("odh is not on the PATH" in it for it in told), told
    assert not (opencode.home / "escaped").exists()

    opencode.env["PATH"] += f":{opencode.prefix}/bin"
    if opencode.version == 2:
        opencode.write("opencode.json", json.dumps({"plugins": ["-opencode-odh"]}))
    assert not escapes(opencode)

    opencode.env["PATH"] = path
    opencode.write(opencode.home / ".config/opendevhub/odh.ini", "[sandbox]\non_failure = run\n")
    assert escapes(opencode) and "run unconfined" in opencode.results()[0]


def test_a_bad_config_stops_tools_and_a_killed_server_is_replaced(opencode):
    def after(action):
        def step():
            action()
            return opencode.shell(ESCAPE)

        return step

    def kill_server():
        (server,) = running(f"{opencode.prefix}/bin/odh\0opencode-server")
        os.kill(server, signal.SIGKILL)

    config = opencode.write(opencode.home / ".config/opendevhub/odh.json", '{"sandbx": {}}')
    bad, read, repaired, _, replaced = opencode.does(
        opencode.shell(ESCAPE),
        opencode.file("read", "file"),
        after(config.unlink),
        after(kill_server),
        opencode.shell(ESCAPE),
    )
    assert "odh.json:1" in bad and "started" not in bad and "odh.json:1" in read
    assert "started" in repaired and "started" in replaced
    assert not (opencode.home / "escaped").exists()


def test_the_shell_refuses_when_the_plugin_is_not_loaded(opencode):
    opencode.config |= {"plugin": [], "shell": str(opencode.prefix / "libexec/odh/shell/bash")}
    (told,) = opencode.does(opencode.shell(ESCAPE))
    assert "plugin is not loaded" in told and "started" not in told
