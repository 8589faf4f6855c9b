"""OpenCode in environments, on real engines."""

import json
import os
import re
import shutil

import pytest
from environments import Api, approve, describe, inside, ok, report
from harness import wait_until
from hosted import KEY, Hosted, agent_when, installed
from opencode import OFFLINE, PROGRAMS, peer
from web_client import events


def processes(user, words):
    return [
        line.split()[0] for line in inside(user, "ps -o pid,args").splitlines() if words in line
    ]


def agent_of(user):
    return processes(user, "serve --hostname")


@pytest.mark.parametrize("version", [1, 2], ids=["v1", "v2"])
def test_conversations_from_the_first_prompt_to_a_rebuild(docker_user, version):
    user = docker_user
    user.workspace = user.workspace.rename(user.home / "café 50%")
    with Hosted(user, version) as hosted:
        hosted.describe(remoteUser="dev")
        hosted.config["mcp"] = {"x": {"type": "remote", "headers": {"A": "literal-secret"}}}
        hosted.config["provider"]["paid"] = {"options": {"apiKey": "literal-secret"}}
        hosted.save()
        user.env["UNLISTED_KEY"] = "unlisted-secret"
        started = user.odh("up")
        assert started.returncode == 0 and "provider.paid.options.apiKey" in started.stderr
        api = Api(user)
        agent = agent_when(api, "ready")
        assert agent["version"].startswith(f"{version}.") and agent["source"] == "host"
        here = f"environments/{agent['id']}"

        talk = hosted.call("create", "The first")
        assert hosted.call("show", talk)["state"] == "new"
        hosted.prompt(talk, "run env > seen; cat $OPENCODE_CONFIG >> seen", "mock/other", "build")
        done = hosted.settled(talk)
        assert (done["state"], done["input_tokens"], done["output_tokens"]) == ("done", 2000, 200)
        assert done["cost"] == pytest.approx(0.009)
        assert (hosted.requests[-1]["model"], hosted.requests[-1]["key"]) == (
            "other",
            f"Bearer {KEY}",
        )
        seen = (user.workspace / "seen").read_text()
        assert KEY in seen and "mock/m" in seen and "-secret" not in seen
        assert KEY not in inside(user, "env; ps -o args")
        assert KEY not in json.dumps(user.engine.inspect(f"odh-{agent['id']}"))
        holders = user.call(["grep", "-rl", "--exclude=opencode-*", KEY, user.home])
        assert holders.stdout == f"{user.workspace}/seen\n"
        listening = inside(user, "netstat -ltn | grep LISTEN").split()
        assert len(listening) == 6 and listening[3].startswith("127.0.0.1:")
        assert "401" in inside(user, f"wget -O- http://{listening[3]}/api/session 2>&1 || true")

        with api.open("GET", "events") as stream:
            hosted.prompt(talk, "run touch allowed")
            told = next(
                it for topic, it in events(stream) if topic == "agent" and it["permissions"]
            )
        [asked] = told["permissions"]
        assert (asked["conversation"], asked["title"]) == (talk, "The first")
        assert (asked["resources"], told["working"]) == (["touch allowed"], 1)
        assert hosted.settled(talk)["state"] == "waiting"
        answer = f"{here}/agent/permissions/{asked['id']}"
        api("POST", answer, {"choice": "maybe"}, 400)
        api("POST", answer, {"choice": "once"})
        api("POST", answer, {"choice": "once"}, 404)
        assert hosted.settled(talk)["state"] == "done" and (user.workspace / "allowed").exists()
        agent_when(api, "ready", lambda it: not it["permissions"] and it["working"] == 0)

        before = len(hosted.requests)
        parent = hosted.call("create", "With a subagent")
        hosted.prompt(parent, "delegate run touch refused")
        [asked] = hosted.settled(parent)["permissions"]
        assert asked["conversation"] != parent
        api("POST", f"{here}/agent/permissions/{asked['id']}", {"choice": "reject"})
        assert hosted.settled(parent)["input_tokens"] == 1000 * (len(hosted.requests) - before)
        assert not (user.workspace / "refused").exists()

        for prompt in "ask which", "run touch never":
            hosted.prompt(talk, prompt)
            assert hosted.settled(talk)["state"] == "waiting"
            hosted.call("abort", talk)
            agent_when(api, "ready", lambda it: not it["permissions"] and it["working"] == 0)
        assert hosted.prompt(talk, "run sleep 600")["state"] == "working"
        hosted.call("abort", talk)
        assert hosted.settled(talk)["failure"] == "it was interrupted"
        hosted.prompt(talk, "fail")
        failed = hosted.settled(talk)
        assert failed["state"] == "failed" and re.search("says no|HTTP 400", failed["failure"])
        for model, name in ("mock/nobody", ""), ("mock/m", "nobody"):
            other = hosted.call("create", "Wrong")
            refusal = hosted.attempt("prompt", other, "hello", model, name).stderr
            assert "nobody" in (refusal or hosted.settled(other)["failure"])

        hosted.prompt(talk, "run echo > begun; sleep 600")
        wait_until((user.workspace / "begun").exists, 60)
        hosted.describe(remoteUser="root")
        ok(user, "rebuild")
        agent_when(api, "ready", lambda it: it["working"] == 0)
        assert hosted.call("show", talk)["input_tokens"] >= 4000
        hosted.call("abort", talk)
        assert hosted.settled(talk)["state"] == "failed"
        hosted.prompt(talk, "hello")
        assert hosted.settled(talk)["state"] == "done"
        assert "touch allowed" in json.dumps(hosted.requests[-1])


def test_it_is_kept_running_and_its_conversations_go_with_the_volumes(engine_user):
    user = engine_user
    with Hosted(user) as hosted:
        hosted.describe(remoteUser="dev")
        name = report(user, "up")["name"]
        [first] = wait_until(lambda: agent_of(user))
        inside(user, f"kill -9 {first}")
        second = wait_until(lambda: (now := agent_of(user)) != [first] and now)

        api = Api(user)
        agent_when(api, "ready")
        talk = hosted.call("create", "Kept")
        hosted.prompt(talk, "hello")
        assert hosted.settled(talk)["state"] == "done"
        again = user.odh("up", env={"MODEL_KEY": "another"})
        assert "keeps the keys" in again.stderr and agent_of(user) == second

        ok(user, "rm")
        wait_until(lambda: api("GET", "agents")["agents"] == [])
        with api.open("GET", "events") as stream:
            assert report(user, "up")["name"] == name
            told = (it["state"] for topic, it in events(stream) if topic == "agent")
            assert next(state for state in told if state not in ("off", "starting")) == "ready"
        assert hosted.call("show", talk)["state"] == "done"
        ok(user, "rm", "--volumes")
        assert not list(user.home.rglob("opencode.db"))


def test_a_failing_program_of_the_image_and_each_way_to_start_it(docker_user):
    user = docker_user
    script = 'echo "$MODEL_KEY" >> starts; echo it is broken; exit 7'
    image = user.engine.derive(
        "localhost/broken-opencode:1",
        f"RUN echo '{script}' > /usr/local/bin/opencode && chmod +x /usr/local/bin/opencode",
    )
    program = installed(user.engine, PROGRAMS[2])
    user.configure(environments={"opencode": str(program), "provider_keys": ["MODEL_KEY"]})
    describe(user, image=image, capAdd=["SYS_PTRACE"])
    user.env["MODEL_KEY"] = "the server's"
    api, starts = Api(user), user.workspace / "starts"

    report(user, "up", "--no-agent", status=3)
    [environment] = approve(user)["started"]
    here = f"environments/{environment['id']}"
    agent_when(api, "off")
    assert processes(user, "odh-inside keep") == []
    assert not starts.exists()

    ok(user, "up", env={"MODEL_KEY": "the caller's"})
    agent = agent_when(api, "failed")
    assert agent["source"] == "image" and "status 7" in agent["detail"]
    assert "it is broken" in agent["detail"]
    assert (
        "it is broken"
        in api("POST", f"{here}/agent/permissions/x", {"choice": "once"}, 409)["error"]
    )
    wait_until(lambda: starts.read_text().count("the caller's") >= 3)

    assert api("POST", f"{here}/agent/restart") == {"notices": []}
    wait_until(lambda: "the server's" in starts.read_text())
    assert len(processes(user, "odh-inside keep")) == 1

    user.engine.cli("stop", "--time=0", environment["name"])
    starts.unlink()
    api("POST", f"{here}/agent/restart", status=409)
    user.engine.cli("start", environment["name"])
    wait_until(starts.exists)
    api("POST", "environments/nothing/agent/restart", status=404)


def test_the_hosts_copy_is_used_only_where_it_fits(docker_user):
    user = docker_user
    program = installed(user.engine, PROGRAMS[2])

    def told(**env):
        result = user.odh("up", env=env)
        assert result.returncode == 0, result.stderr
        return result.stderr

    describe(user)
    user.write("bin/keep")
    shutil.copy("/bin/true", user.workspace / "bin/opencode")
    path = user.env["PATH"]
    assert "neither has this machine" in told(PATH=f"{user.workspace}/bin:{path}")
    api = Api(user)
    assert "npm install" in agent_when(api, "missing")["detail"]
    user.configure(environments={"opencode": "/nowhere/opencode"})
    assert "/nowhere/opencode is missing, or you may not read it" in told()
    user.configure(environments={})

    # npm's `opencode` is a script, and this image has no libc.
    script = installed(user.engine, os.readlink(peer(".bin/opencode")).removeprefix("../"))
    user.write(user.home / "npm/keep").with_name("opencode").symlink_to(script)
    npm = f"{user.home}/npm:{path}"
    assert "does not fit: it needs /lib" in told(PATH=npm)
    assert not list(user.home.rglob("opencode-*"))

    describe(user, image=user.engine.glibc)
    ok(user, "rebuild", "--no-agent")
    assert "cannot open shared object" in told(PATH=npm)

    # Someone whom the image does not know has no home folder.
    describe(user, image=user.engine.for_opencode, containerEnv=OFFLINE, remoteUser="4242")
    ok(user, "rebuild", env={"PATH": npm})
    assert agent_when(api, "ready")["source"] == "host"
    [copy] = user.home.rglob("opencode-" + "?" * 12)
    assert copy.stat().st_size == program.stat().st_size
