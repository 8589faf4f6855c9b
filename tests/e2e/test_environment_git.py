"""git in real containers. The many cases are in tests/unit/checkouts."""

import json

import pytest

from harness import wait_until

PRELUDE = 'set -e; commit() { echo "$1" >> "$1"; git add "$1"; git commit -qm "$1" "$1"; }\n'
# Each program only leaves a marker, in a folder of the same name on both sides.
PLANT = """
mkdir -p {markers} .git/info
for hook in pre-commit reference-transaction post-index-change; do
  printf '#!/bin/sh\\ntouch {markers}/hook\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
done
git config core.fsmonitor 'touch {markers}/fsmonitor #'
git config filter.x.clean 'touch {markers}/filter; cat'
echo '* filter=x' > .git/info/attributes
"""
MARKERS = ["filter", "fsmonitor", "hook"]


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


class Project:
    def __init__(self, user, **settings):
        self.user, self.folder = user, user.workspace
        self.markers = user.root / "markers"
        config = {"image": user.engine.glibc, **settings}
        user.write(".devcontainer/devcontainer.json", json.dumps(config))
        self.host(f"mkdir {self.markers}; git init -q; git add .; git commit -qm first")

    def odh(self, *args):
        return output(self.user.odh(*args, cwd=self.folder))

    def up(self):
        return json.loads(self.odh("up", "--no-agent", "--json"))

    def host(self, script):
        return output(self.user.call(["sh", "-c", PRELUDE + script], cwd=self.folder))

    def inside(self, script):
        return self.odh("exec", "--", "sh", "-c", PRELUDE + script)


@pytest.mark.parametrize(
    "engine, name",
    [("docker", "root"), ("podman", "root"), ("rootless", "root"), ("rootless", "dev")],
    indirect=["engine"],
)
def test_commits_travel_and_nothing_planted_runs_on_the_host(engine_user, name):
    project = Project(engine_user, remoteUser=name)
    look = "cat .git/config; ls .git/hooks .git/info"
    before = project.host(look)
    project.up()

    plant = PLANT.format(markers=project.markers)
    ran = project.inside(f"{plant} git switch -qc topic; commit inner; ls {project.markers}")
    assert ran.split() == MARKERS
    assert project.host("git status -sb; git log -1 --format=%s:%an") == "## topic\ninner:Tester"

    project.host("commit outer")
    assert project.inside("git status -s; git log -1 --format=%s") == "outer"
    project.inside("! mv .git old; ! touch /.odh-git/*/objects/x; echo /x > .git/commondir")
    project.host("commit later; git fsck --strict")
    assert project.host(look) == before
    assert not list(project.markers.iterdir())


def test_root_works_in_an_ordinary_users_worktree_with_a_submodule(docker_user):
    project = Project(docker_user, containerUser="root")
    project.host(
        "git clone -q . ../lib; git config --global protocol.file.allow always\n"
        "git submodule add -q ../lib lib; git commit -qm lib\n"
        "git worktree add -q ../linked; git -C ../linked submodule update -q --init"
    )
    project.folder = docker_user.home / "linked"
    project.up()
    project.inside("test $(id -u) = 0; (cd lib; commit deep); git commit -qam bump; git tag a/b")
    assert project.host("git status -s; git log -1 --format=%s a/b") == "bump"

    project.host("git reset -q --hard HEAD~; git branch a/c")
    project.host("git tag -d a/b; git reflog expire --expire=now --all; git gc -q --prune=now")
    assert project.inside("git gc -q; git fsck --strict; git log -1 --format=%s a/c") == "lib"

    project.odh("rm")
    assert project.host("git for-each-ref refs/odh; git -C lib log -1 --format=%s") == "deep"


def test_a_server_that_starts_spares_files_that_are_only_in_the_environment(docker_user):
    project = Project(docker_user)
    project.host(
        "mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib\n"
        "git commit -qm lib"
    )
    project.up()
    project.inside("cd lib; mkdir work-queue; touch work-queue/job config.new; mkfifo link-a")
    state = docker_user.home / ".local/state/opendevhub"
    [loan] = state.glob("environments/*/git/*/pointer")
    project.host(f"mkdir {(left := loan.with_name('work-123456'))}")
    docker_user.serve()
    assert not left.exists() and project.host("ls lib") == ""
    assert project.inside("ls lib lib/work-queue/job").split() == [
        *("lib/work-queue/job", "lib:", "config.new", "link-a", "work-queue")
    ]


def test_a_server_exchanges_by_itself_and_runs_nothing_of_the_repositorys(docker_user):
    project = Project(docker_user, remoteUser="dev")
    docker_user.serve()
    started = project.up()

    def unseen(script):
        """Through the engine, so that no command of odh's prompts an exchange."""
        where = ["-u", "dev", "-w", f"/workspaces/{project.folder.name}", started["container"]]
        return docker_user.engine.cli("exec", *where, "sh", "-c", PRELUDE + script)

    project.host("commit outer")
    wait_until(lambda: unseen("git log -1 --format=%s") == "outer")

    project.host(PLANT.format(markers=project.markers))
    unseen("commit .envrc; git init -q nested")
    wait_until(lambda: project.host("git log -1 --format=%s") == ".envrc")
    listed = project.odh("ls")
    assert ".envrc was added" in listed and "nested/.git was added" in listed
    project.odh("stop")
    assert not list(project.markers.iterdir())
    project.host("commit twin")
    assert sorted(marker.name for marker in project.markers.iterdir()) == MARKERS


def test_no_compose_service_sees_the_hosts_git_directory(docker_user):
    assert docker_user.engine.compose
    project = Project(docker_user)
    idle = {"image": docker_user.engine.glibc, "command": ["sleep", "600"], "init": True}
    services = {
        "app": idle | {"volumes": ["..:/work", "../.git/hooks:/hooks"]},
        "side": idle | {"volumes": ["..:/src"]},
    }
    config = {"dockerComposeFile": "compose.json", "service": "app", "workspaceFolder": "/work"}
    docker_user.write(".devcontainer/compose.json", json.dumps({"services": services}))
    docker_user.write(".devcontainer/devcontainer.json", json.dumps(config))
    project.host("git add .; git commit -qm compose")
    review = json.loads(docker_user.odh("review", "--json").stdout)
    project.odh("approve", "--fingerprint", review["fingerprint"])
    main = project.up()["container"]

    side = docker_user.engine.cli("ps", "-q", "--filter", "label=com.docker.compose.service=side")
    script = "export GIT_CONFIG_SYSTEM=/.odh-git/settings/system; cd /src\n"
    script += "touch .git/hooks/planted; commit beside"
    docker_user.engine.cli("exec", side, "sh", "-c", PRELUDE + script)
    project.odh("stop")
    assert project.up()["container"] == main
    project.inside("touch /hooks/planted .git/hooks/planted; commit inner")
    assert project.host("git status -s; git log -2 --format=%s") == "inner\nbeside"
    assert not (project.folder / ".git/hooks/planted").exists()


def test_work_that_cannot_come_home_outlives_the_environment(docker_user):
    project = Project(docker_user, remoteUser="dev")
    project.up()
    project.inside("git commit -q --amend -m rewritten")
    assert "refs/odh/" in project.odh("ls")
    project.odh("rebuild", "--no-agent")
    assert project.inside("git log -1 --format=%s") == "rewritten"
    project.odh("rm")
    assert project.host("git for-each-ref --format='%(subject)'") == "first\nrewritten"
