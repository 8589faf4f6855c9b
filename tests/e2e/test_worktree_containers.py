"""Each worktree's own container, on real engines."""

import json

import pytest

from environments import CONFIG, Api, approve, describe, states
from worktrees import Repository


def up_side_by_side(user, folders):
    """Each one's environment, and all that the starts printed."""
    started = [user.start(user.odh_argv("up", it, "--no-agent", "--json")) for it in folders]
    said = [process.communicate(timeout=120) for process in started]
    assert [process.returncode for process in started] == [0] * len(folders), said
    return [json.loads(out) for out, _ in said], "".join(err for _, err in said)


@pytest.mark.parametrize("engine", ["docker", "rootless"], indirect=True)
def test_git_works_on_both_sides_and_one_cannot_touch_another(engine_user):
    user = engine_user
    describe(
        user, image=user.engine.glibc, mounts=["type=bind,src=${localWorkspaceFolder}/..,dst=/up"]
    )
    user.write("../lib/x")
    repository = Repository(user)
    repository.sh(
        "(cd ../lib; git init -q; commit lib); git submodule -q add ../lib; git commit -qm lib"
    )
    one, two = repository.add("one"), repository.add("two")
    approve(user, one)
    up_side_by_side(user, [one, two])
    assert states(user) == ["running", "running"]

    repository.inside("commit mine; git -C lib log", one)
    repository.sh("commit hosts; echo private > secret", two)
    assert repository.sh("git log -1 --format=%s; git status -s", one) == "mine"
    assert repository.inside("git log -1 --format=%s; git status -s", two) == "hosts\n?? secret"

    search = "find / -name proc -prune -o -name sys -prune -o -name secret -print || true"
    assert "/workspaces/project/secret" in repository.inside(search, two)
    assert repository.inside(search, one) == ""
    state = "git rev-parse main two; git branch --show-current; git status -s"
    before = repository.sh(state, two)
    repository.inside("git branch -f two; git branch -f main; git branch spare", one)
    assert repository.sh("git rev-parse spare") == repository.sh("git rev-parse one")
    repository.inside("git branch -D two main spare", one)
    assert repository.sh(state, two) == before
    assert repository.inside("git log -1 --format=%s", two) == "hosts"

    repository.sh("git merge -q one")
    repository.inside("echo draft > file; git stash -q", one)
    assert "stash" in repository.refusal("remove", "one")
    assert states(user) == ["running", "running"]
    repository.remove("one", "--force")
    repository.remove("two", "--force")
    assert repository.sh("git for-each-ref refs/odh") == ""
    assert not states(user) and not user.engine.containers() and not repository.remains()


def test_compose_projects_are_apart_and_go_with_their_worktree(docker_user):
    user, engine = docker_user, docker_user.engine
    assert engine.compose
    service = {"image": engine.busybox, "command": "sleep 600", "stop_signal": "SIGKILL"}
    services = {
        "app": service | {"volumes": ["../..:/workspaces", "data:/data"]},
        "db": service | {"volumes": ["data:/data"]},
    }
    user.write(
        ".devcontainer/compose.yml", json.dumps({"services": services, "volumes": {"data": {}}})
    )
    config = {"dockerComposeFile": "compose.yml", "service": "app"}
    user.write(CONFIG, json.dumps(config | {"workspaceFolder": "/workspaces/project"}))
    user.write(".gitignore", "build\n")
    repository = Repository(user)
    volumes = engine.cli("volume", "ls", "-q")
    one, two = repository.add("one"), repository.add("two")
    approve(user, one)
    up_side_by_side(user, [one, two])
    assert len(engine.containers()) == 4
    assert repository.inside("touch /data/row; ls /data /workspaces", one).split() == [
        "/data:",
        "row",
        "/workspaces:",
        "project",
    ]
    assert repository.inside("ls /data", two) == ""

    # In one call, since the harness gives root's files to the user before each.
    odh = user.odh_argv()[0]
    repository.sh(
        f"{odh} exec {one} -- sh -c 'mkdir -p build/a; touch build/a/b'; [ ! -w {one}/build/a ];"
        f"{odh} worktree remove one"
    )
    assert len(engine.containers()) == 2
    repository.remove("two")
    assert not engine.containers() and engine.cli("volume", "ls", "-q") == volumes
    assert not repository.remains()


@pytest.mark.parametrize("engine", ["docker", "podman"], indirect=True)
def test_an_image_is_pulled_and_built_once_for_the_same_inputs(engine_user):
    user, engine = engine_user, engine_user.engine
    base = engine.publish(engine.busybox, f"{engine.registry}/worktrees:1")
    stamp = "cat /proc/sys/kernel/random/uuid >"
    user.write(
        ".devcontainer/Dockerfile",
        f"FROM {base}\nARG WORD\nCOPY input /\nRUN {stamp} /built-$WORD\n",
    )
    user.write(".devcontainer/input", "same\n")
    user.write(".devcontainer/tool/devcontainer-feature.json", '{"id": "tool", "version": "1.0.0"}')
    user.write(".devcontainer/tool/install.sh", f"#!/bin/sh\n{stamp} /installed\n")
    build = {"dockerfile": "Dockerfile", "args": {"WORD": "x"}}
    user.write(CONFIG, json.dumps({"build": build, "features": {"./tool": {}}}))
    repository = Repository(user)
    *same, other = [repository.add(name) for name in ("one", "two", "other")]
    user.write(other / ".devcontainer/input", "other\n")

    started, said = up_side_by_side(user, [*same, other])
    images = [engine.inspect(it["container"])["Image"] for it in started]
    assert images[0] == images[1] != images[2]
    assert said.count("Pulling from" if engine.name == "docker" else "Trying to pull") == 1, said
    found = [repository.inside("cat /input /built-x /installed", it) for it in (*same, other)]
    assert found[0] == found[1] and found[0].startswith("same") and found[2].startswith("other")


def test_the_api(docker_user):
    user = docker_user
    describe(user)
    repository = Repository(user)
    api = Api(user)
    route = f"projects/{api('POST', 'projects', {'path': str(user.workspace)})['id']}/worktrees"
    api("POST", route, {}, status=400)
    api("POST", route, {"branch": "a b"}, status=400)
    api("POST", route, {"branch": "x", "from": "nowhere"}, status=400)
    api("POST", route, {"branch": "main"}, status=409)
    api("GET", "projects/99/worktrees", status=404)
    added = api("POST", route, {"branch": "fix/x", "from": "main"})
    assert api("GET", route)["worktrees"][1:] == [added] == [repository.listed()["fix/x"]]
    assert api("POST", f"environments/{added['environment']}/up")["state"] == "running"
    repository.inside("touch new", added["path"])
    assert "new" in api("DELETE", route + "?branch=fix%2Fx", status=409)["error"]
    api("DELETE", route + "?branch=fix%2Fx&force=true")
    api("DELETE", route + "?branch=fix%2Fx", status=404)
    assert not states(user) and not repository.remains()
