"""The manual's links lead somewhere, and its examples work as they are printed."""

import json
import shutil
from pathlib import Path

import pytest
from environments import Api, describe, ok, report, states
from harness import ROOT, free_port, missing, need, wait_until
from hosted import Hosted, agent_when
from manual import PAGES, anchors, examples, links, typed
from opencode import only
from tasks import commit_all, git, variants_when
from test_opencode_switches import publish
from user_systemd import session
from worktrees import Repository

# How many examples each page has. A new one needs a test below, unless it builds or measures odh.
TYPED_HERE = {
    "README.md": 3,
    "docs/agents.md": 1,
    "docs/api.md": 1,
    "docs/configuration.md": 1,
    "docs/dashboard-access.md": 1,
    "docs/environment-agents.md": 1,
    "docs/environments.md": 1,
    "docs/kubernetes.md": 1,  # test_cluster_rig.py
    "docs/nodes.md": 2,
    "docs/opencode.md": 1,
    "docs/plugins.md": 1,
    "docs/sandbox.md": 2,
    "docs/service.md": 1,
    "docs/tasks.md": 1,
    "docs/worktrees.md": 1,
    "docs/writing-plugins.md": 3,
    "sdk/opencode/README.md": 1,
    "sdk/templates/README.md": 1,
}
ABOUT_BUILDING = {f"docs/{it}.md" for it in ("benchmarks", "dashboard", "development", "install")}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for file, anchor in links(page):
            assert file.exists(), f"{page} leads to {file}"
            assert not anchor or anchor in anchors(file), f"{page} leads to {file}#{anchor}"
    assert set(ROOT.glob("docs/*.md")) <= {file for file, _ in links(ROOT / "README.md")}


def test_every_example_is_typed():
    names = {str(page.relative_to(ROOT)) for page in PAGES} - ABOUT_BUILDING
    assert {name: len(examples(name)) for name in names if examples(name)} == TYPED_HERE


def node_project(user):
    """One whose `npm test` passes, and whose `npm run dev` serves port 3000."""
    server = "require('http').createServer((_, it) => it.end('served')).listen(3000)"
    scripts = {"test": "echo tested", "dev": "node dev.js"}
    user.write("dev.js", server)
    user.write("package.json", json.dumps({"scripts": scripts}))
    user.write(".npmrc", "update-notifier=false\n")
    user.env["PATH"] += f":{Path(shutil.which('npm') or missing('npm')).parent}"


def with_opencode(agent):
    """Puts it on the PATH, with a config that knows nothing of odh."""
    del agent.config["plugin"]
    agent.save()
    (agent.home / "bin").mkdir()
    (agent.home / "bin/opencode").symlink_to(agent.program)
    agent.env["PATH"] += f":{agent.home}/bin"


@only(2)
def test_the_readmes_sandbox(opencode):
    with_opencode(opencode)
    node_project(opencode)
    opencode.write(opencode.home / ".ssh/id_rsa", "a private key")
    printed = typed(opencode, examples("README.md")[1], failing=["odh run -c"])
    assert "\ntested\n" in printed and "blocked read" in printed and "a private key" not in printed


@only(2)
@pytest.mark.parametrize("page", ["agents", "opencode"])
def test_setting_an_agent_up(opencode, page):
    with_opencode(opencode)
    before = opencode.config_file.read_text()
    typed(opencode, examples(f"docs/{page}.md")[0])
    assert (opencode.config_file.read_text() == before) == (page == "agents")


@only(1)
def test_the_npm_package(opencode):
    publish(opencode)
    with_opencode(opencode)
    typed(opencode, examples("sdk/opencode/README.md")[0])
    assert "opencode-odh" in opencode.config_file.read_text()


def test_the_sandbox(native):
    need("curl")
    node_project(native)
    native.repository()
    native.write("Makefile", "app:\n\tprintf '#!/bin/sh\\necho ran' >app; chmod +x app\n")
    first, scopes = examples("docs/sandbox.md")
    assert "denied" in typed(native, first, failing=["odh why"])
    assert (native.workspace / "out.txt").read_text() == "ran\n"
    # A reader waits for the server.
    assert "served" in typed(native, scopes, {"curl": "curl --retry 60 --retry-connrefused"})


def test_the_config_the_plugins_and_the_api(native):
    need("curl")
    assert "sandbox.domains" in typed(native, examples("docs/configuration.md")[0])
    assert "native" in typed(native, examples("docs/plugins.md")[0])
    native.ok("echo remembered")
    assert "remembered" in typed(native, examples("docs/api.md")[0], {"7777": native.server.port})


def test_writing_a_plugin(author):
    need("bwrap")
    need("firejail")
    first, by_hand, firejail = examples("docs/writing-plugins.md")
    assert typed(author, first).endswith("\nhello\n")
    # A shell splits pkg-config's flags at the space in this prefix's name.
    (author.home / "odh").symlink_to(author.prefix)
    typed(author, by_hand, {"PREFIX": "~/odh"}, cwd=author.workspace / "mine")
    author.must_tool("validate", "mine/mine.so")
    shutil.copytree(ROOT / "sdk/examples", author.workspace / "sdk/examples")
    typed(author, firejail)
    author.must_tool("new", "approval", "judge", "--lang", "c")
    [readme] = examples(author.workspace / "judge/README.md")
    assert "judge" in typed(author, readme, cwd=author.workspace / "judge").rpartition("nstall")[2]


def test_an_environment(docker_user):
    describe(docker_user, capAdd=["SYS_PTRACE"])
    fingerprint = report(docker_user, "review", status=3)["fingerprint"]
    fill = {"5f0c…": fingerprint, "npm test": "echo tested"}
    printed = typed(docker_user, examples("docs/environments.md")[0], fill, ["odh up"])
    assert "SYS_PTRACE" in printed and "tested" in printed and states(docker_user) == ["stopped"]


def test_a_worktree(docker_user):
    user = docker_user
    describe(user, image=user.engine.glibc, remoteUser="dev", postCreateCommand="echo 2 >>file")
    repository = Repository(user)
    typed(user, examples("docs/worktrees.md")[0])
    assert repository.sh("git log -1 --format=%s") == "Fix the login" and not repository.remains()


def test_opencode_in_an_environment(docker_user):
    need("curl")
    need("jq")
    user = docker_user
    with Hosted(user) as hosted:
        hosted.describe()
        api = Api(user)
        typed(user, examples("docs/environment-agents.md")[0])
        wait_until((user.home / "opened").exists)
        env = {"ID": agent_when(api, "ready")["id"], "TOKEN": api.server.token}
        [script] = examples("docs/dashboard-access.md")
        assert '"data":[]' in typed(user, script, {"7777": api.server.port}, env=env)


def test_tasks(docker_user):
    user = docker_user
    with Hosted(user) as hosted:
        hosted.describe(remoteUser="dev")
        commit_all(user)
        api = Api(user)
        models = {"anthropic/claude-sonnet-4-5": "mock/m", "openai/gpt-5": "mock/other"}
        assert "git merge" in typed(user, examples("docs/tasks.md")[0], models)
        printed = typed(user, examples("README.md")[2], {"A/B": "mock/m", "C/D": "mock/other"})
        assert "On branch main" in printed
        variants_when(api, {"id": 2}, "done", "done")


def test_a_node(docker_user, node):
    user = docker_user
    adding, working = examples("docs/nodes.md")
    with Hosted(user) as hosted:
        node.introduce(user, "big.example.com")
        node.host(hosted)
        hosted.describe(postCreateCommand="echo 2 >>file")
        Repository(user)
        api = Api(user)
        typed(user, adding, {"me@": ""})
        assert variants_when(api, {"id": 1}, "done", "done")[0]["node"] == "big"
        assert "Fix it" in typed(user, working).rpartition("Author:")[2]
        assert git(user, "log", "-1", "--format=%s") == "Fix it"


def test_the_login_service(docker_user):
    docker_user.configure(server={"port": free_port()})
    with session(docker_user):
        assert "odh running at" in typed(docker_user, examples("docs/service.md")[0])
        assert "not installed" in ok(docker_user, "service", "status")
