"""Runs through backends that host no guard. srt is the real program."""

import json
import signal
import uuid

from box import running
from harness import wait_until
from wrappers import using


@using("srt", "fence", "nono")
def test_streams_statuses_and_environment(wrapper):
    (wrapper.tools / "noisy").touch()
    script = "cat; echo err >&2; echo $SECRET$PWD; ls /proc/$$/fd; exit 1"
    result = wrapper.run(script, input="in\n", env={"SECRET": "x"})
    assert (result.returncode, result.stderr) == (1, "err\n")
    assert result.stdout == f"in\n{wrapper.workspace}\n0\n1\n2\n"
    assert wrapper.call(wrapper.run_argv("--", "echo", "-d", "a'b $c")).stdout == "-d a'b $c\n"
    assert wrapper.call(wrapper.run_argv("--", "proxy")).returncode == 127
    assert wrapper.run("kill -9 $$").returncode == 137
    assert wrapper.private_folders() == []
    assert list(wrapper.workspace.iterdir()) == []


@using("srt", "nono")
def test_nothing_outlives_a_run(wrapper):
    marker = f"{uuid.uuid4().int % 10**9}.5"
    background = f"setsid sleep {marker} >/dev/null 2>&1 &"
    for number, status in ((signal.SIGTERM, 143), (signal.SIGKILL, -9)):
        process = wrapper.paused(background, "")
        wait_until(lambda: running(f"sleep\0{marker}"))
        process.send_signal(number)
        assert process.wait(20) == status
        wait_until(lambda: not running(marker) and not wrapper.private_folders())
        wait_until(lambda: not running(str(wrapper.home)))
    wrapper.ok(background)
    assert not running(marker)


@using("srt", "nono")
def test_a_handled_signal_and_a_timeout(wrapper):
    process = wrapper.paused("trap 'exit 0' TERM; echo ready; while sleep 0.05; do :; done", "")
    process.terminate()
    assert process.wait(20) == 0
    result, report = wrapper.report("trap '' TERM; sleep 100", "--timeout", "0.2")
    assert (result.returncode, report["outcome"]) == (124, "timeout")
    assert "--timeout is 0.2" in result.stderr


@using("fence", "nono")
def test_a_backends_own_failure_is_125(wrapper):
    wrapper.ok("true")
    (wrapper.tools / "broken").touch()
    result = wrapper.run("touch ran")
    assert result.returncode == 125 and "the stand-in is broken" in result.stderr
    assert not (wrapper.workspace / "ran").exists() and wrapper.private_folders() == []


@using("srt")
def test_a_backends_variable_cannot_name_a_program_of_the_workspace(wrapper):
    mark = wrapper.root / "started"
    script = f'#!/bin/sh\ntouch {mark}\nexec {wrapper.tools}/srt "$@"\n'
    inside, outside = (wrapper.write(at, script) for at in ("bin/srt", wrapper.tools / "other"))
    for program in (inside, outside):
        program.chmod(0o755)
    (linked := wrapper.workspace / "link").symlink_to(outside)
    for program in (inside, linked):
        env = {"SRT_PATH": str(program)}
        result = wrapper.run("echo ran", env=env)
        assert result.returncode == 125 and "SRT_PATH leads into" in result.stderr
        assert "SRT_PATH leads into" in wrapper.odh("doctor", env=env).stdout
    assert not mark.exists()
    assert wrapper.ok("echo ran", env={"SRT_PATH": str(wrapper.tools / "srt")}) == "ran\n"
    # A script elsewhere is started, but hides where srt's helper is.
    result = wrapper.run("echo ran", env={"SRT_PATH": str(outside)})
    assert result.returncode == 125 and "set SRT_PATH to srt's own dist/cli.js" in result.stderr
    assert mark.exists()


@using("srt")
def test_srts_own_failure_is_125(wrapper):
    assert wrapper.run("exit 1").returncode == 1
    wrapper.write(wrapper.tools / "bwrap", "#!/bin/sh\necho bwrap is broken >&2; exit 1\n").chmod(
        0o755
    )
    result = wrapper.run("touch ran")
    assert result.returncode == 125 and not (wrapper.workspace / "ran").exists()


@using("srt")
def test_srts_own_file_works_as_a_profile_and_outlasts_accepting_a_gap(wrapper):
    wrapper.write("private", "secret")
    files = {"denyRead": ["./private"], "allowWrite": ["."], "denyWrite": []}
    settings = {"network": {"allowedDomains": [], "deniedDomains": []}, "filesystem": files}
    profile = wrapper.write(wrapper.home / ".srt-settings.json", json.dumps(settings))
    for env in ({}, {"OLS_PROFILE": str(profile)}):
        assert wrapper.ok("echo fine", env=env) == "fine\n"
        assert "secret" not in wrapper.refused("cat private", env=env)
    wrapper.policy(accept_unenforced=["limits"])
    assert "secret" not in wrapper.refused("cat private")


@using("srt")
def test_srt_confines_files(wrapper):
    wrapper.repository()
    hidden = [".env", "[id]/a.env", "private/key", "../.ssh/id", "../other/file", "../data/no"]
    fixed = [".mcp.json", ".git/hooks/pre-commit", "[id]/.envrc", "fixed/file", "../data/yes"]
    for path in hidden + fixed:
        wrapper.write(path, "secret" if path in hidden else "plain")
    wrapper.policy(
        deny_read=["private", "~/data/no"],
        deny_write=["fixed"],
        allow_read=["~/data"],
        deny_binaries=["make"],
    )
    wrapper.env["XDG_STATE_HOME"] = str(wrapper.home / ("long" * 25))
    out = wrapper.ok(
        f"""set -f
        for each in {" ".join(hidden)}; do cat $each 2>/dev/null || true; done
        for each in {" ".join(fixed)}; do cat $each; if echo x >> $each; then exit 1; fi; done
        if echo x >> .git/config || make --version; then exit 1; fi
        set +f; folder=$(echo {wrapper.env["XDG_STATE_HOME"]}/opendevhub/runs/*)
        test -r $folder/settings.json
        if touch $folder/settings.json || touch $folder/new; then exit 1; fi
        touch ../escaped || true
        echo two > file; git add -A; git commit -qm second; rm $(mktemp)
        touch $XDG_CACHE_HOME/kept"""
    )
    assert out == "plain" * len(fixed)
    assert not (wrapper.home / "escaped").exists()
    assert wrapper.host("git show HEAD:file") == "two\n"
    assert list(wrapper.home.glob(".cache/opendevhub/projects/*/*/kept"))


@using("srt")
def test_srt_uses_the_proxy(wrapper):
    listed, other = wrapper.web_server(), wrapper.web_server()
    wrapper.policy(domains=[f"127.0.0.1:{listed}"])
    result, report = wrapper.report(
        f"curl -fsS 127.0.0.1:{listed}; curl -fs 127.0.0.1:{other} || "
        f"curl -fs --noproxy '*' 127.0.0.1:{listed}"
    )
    assert result.stdout == "hello" and result.returncode != 0
    assert [each["target"] for each in report["denials"]] == [f"127.0.0.1:{other}"]
    assert (report["backend"], report["unenforced"]) == ("srt", ["workspace_protection"])


@using("srt")
def test_srt_with_a_profile(wrapper):
    files = {"denyRead": [], "allowWrite": [str(wrapper.workspace / "open")], "denyWrite": []}
    network = {"allowedDomains": [], "deniedDomains": []}
    config = wrapper.configure(plugin={"srt": {"profile": "mine.json"}})
    profile = config.with_name("mine.json")
    profile.write_text(json.dumps({"network": network, "filesystem": files}))
    wrapper.write("open/file")
    wrapper.refused("touch open/new; touch closed")
    assert (wrapper.workspace / "open/new").exists()
    process = wrapper.paused("", "")
    process.terminate()
    assert process.wait(20) == 143
    profile.write_text("{}")
    assert wrapper.run("true").returncode == 125
