"""What the user's own config adds to environments."""

import json

from environments import approve, describe, inside, ok, report
from features import Site, tarball, write_config


def commit_all(user, folder):
    script = "git init -q && git add -A && git commit -qm all"
    assert user.call(["sh", "-ec", script], cwd=folder).returncode == 0


def failure(user, *args):
    done = user.odh(*args)
    assert done.returncode in (1, 2), done.stdout + done.stderr
    return done.stderr


def changes(user):
    asked = report(user, "review", status=3)["changes"]
    return [f"{it['key']}={it['value']}" for it in asked if it["change"] != "removed"]


def test_additions_need_no_approval_and_run_once_after_the_projects_commands(engine_user):
    user = engine_user
    user.write(user.home / "data/file", "data\n")
    user.write(user.home / "dots/.config/tool/rc", "mine\n")
    user.write(user.home / "dots/.shrc", "mine\n")
    user.write(user.home / "dots/README", "")
    log = "echo {} >>/tmp/order".format
    describe(
        user,
        remoteUser="dev",
        postCreateCommand="echo old >~/.shrc; mkdir ~/.config; " + log("create"),
        postStartCommand=log("start"),
    )
    user.configure(
        environments={"mounts": ["~/data:/data:ro"], "dotfiles": "~/dots", "setup": log("all")},
        project={
            "this": {"path": "~/project", "setup": log("$(id -un) ${localEnv:WORD} $PWD")},
            "other": {"path": "~/other", "setup": log("other"), "mounts": ["~/data:/other"]},
        },
    )
    ok(user, "up", env={"WORD": "hello"})
    ok(user, "up")
    assert inside(user, "cat /tmp/order").splitlines() == [
        "create",
        "all",
        "dev hello /workspaces/project",
        "start",
    ]
    files = "/data/file ~/.config/tool/rc ~/.shrc ~/.shrc.before-dotfiles"
    assert inside(user, f"cat {files}").split() == ["data", "mine", "mine", "old"]
    inside(user, "test -O ~/dotfiles/README; test ! -e ~/README; test ! -e /other")
    assert "Read-only" in user.odh("exec", "--", "touch", "/data/new").stderr


def test_features_are_the_users_and_the_repositorys_stay_reviewed(docker_user):
    user = docker_user
    with Site(user) as site:
        mine, theirs = (f"{site.url}/devcontainer-feature-{it}.tgz" for it in ("mine", "theirs"))
        site.pages["/devcontainer-feature-mine.tgz"] = tarball("mine", capAdd=["SYS_PTRACE"])
        site.pages["/devcontainer-feature-theirs.tgz"] = tarball("theirs")
        user.configure(environments={"features": {mine: {"version": "7"}}})
        describe(user, features={theirs: {}}, overrideFeatureInstallOrder=[mine])
        pin = {"features": {mine: {"integrity": "sha256:" + "0" * 64}}}
        lockfile = user.write(".devcontainer/devcontainer-lock.json", json.dumps(pin))
        assert changes(user) == [f"feature={theirs}"]
        approve(user)
        container = report(user, "up")["container"]
        installed = [line.split()[:2] for line in inside(user, "cat /installed").splitlines()]
        assert installed == [["theirs", "usual"], ["mine", "7"]]
        assert "SYS_PTRACE" in user.engine.inspect(container)["HostConfig"]["CapAdd"][0]
        assert list(json.loads(lockfile.read_text())["features"]) == [theirs]

        describe(user, capAdd=["SYS_PTRACE"])
        assert changes(user) == ["capAdd=SYS_PTRACE"]
        describe(user, features={mine: {"version": "7"}})
        lockfile.unlink()
        assert changes(user) == ["capAdd=SYS_PTRACE"]


def test_a_repository_cannot_steer_the_users_mounts(docker_user):
    user = docker_user
    user.write(user.home / "private/key")
    user.write("cache/file")
    describe(user)

    def mount(text):
        user.configure(environments={"mounts": [text]})

    for own in (
        "~/project/cache:/cache",
        f"{user.engine.socket}:/run/docker.sock",
        "type=volume,source=modules,target=${containerWorkspaceFolder}/node_modules",
    ):
        mount(own)
        assert not report(user, "review")["changes"]

    (user.workspace / "link").symlink_to(user.home / "private")
    mount("~/project/link:/cache")
    assert [it.rpartition(" -> ")[2] for it in changes(user)] == ["~/private"]
    assert user.odh("up").returncode == 3 and not user.engine.containers()

    other = user.write(user.home / "other/file").parent
    (other / "link").symlink_to(user.home / "private")
    mount("~/other/link:/cache")
    assert not report(user, "review")["changes"]
    ok(user, "project", "add", other)
    assert [it.rpartition(" -> ")[2] for it in changes(user)] == ["~/private"]

    mount(f"type=bind,source={user.home}/shared${{containerWorkspaceFolder}},target=/shared")
    describe(user, workspaceFolder="/../private")
    assert "workspaceFolder=/../private" in changes(user)

    mount("~:/host:ro")
    assert "would expose odh's" in failure(user, "up")


def test_compose_gets_them_in_its_main_service(docker_user):
    user = docker_user
    assert user.engine.compose
    user.write(user.home / "data/file", "data\n")
    service = {"image": user.engine.busybox, "command": ["sleep", "600"], "stop_grace_period": "0s"}
    user.write("compose.yml", json.dumps({"services": {"app": service, "side": service}}))
    write_config(user, dockerComposeFile="../compose.yml", service="app", workspaceFolder="/")
    before = report(user, "review", status=3)["fingerprint"]
    with Site(user) as site:
        site.pages["/devcontainer-feature-mine.tgz"] = tarball("mine")
        user.configure(
            environments={
                "features": [f"{site.url}/devcontainer-feature-mine.tgz"],
                "mounts": ["~/data:/data"],
                "setup": "cp /data/file /copy",
            }
        )
        ok(user, "approve", "--fingerprint", before)
        main = report(user, "up")["container"]
    assert inside(user, "cat /copy /installed").split()[:2] == ["data", "mine"]
    (side,) = set(user.engine.containers()) - {main}
    assert "/data" not in [it["Destination"] for it in user.engine.inspect(side)["Mounts"]]
    ok(user, "rm", "--force")


def test_dotfiles_bring_no_secret_and_a_failure_can_be_corrected(docker_user):
    user, dots = docker_user, docker_user.home / "dots"
    user.write(dots / "install.sh", "#!/bin/sh\necho script $PWD >>/tmp/ran\n")
    user.write(dots / ".gitignore", "/local*\n")
    config = user.write(dots / "odh/odh.json", "{}")
    commit_all(user, dots)
    for name in ("local [1]", "locals/key"):
        user.write(dots / name, "hush")
    user.write(dots / "new")
    (dots / "outside").symlink_to(user.write(user.home / "key", "hush"))
    (user.workspace / "dots").symlink_to(dots)
    user.env["ODH_CONFIG"] = str(config)
    describe(user)

    def use(**settings):
        config.write_text(json.dumps({"environments": settings}))

    for dotfiles, reason in {
        "~/none": "not a folder",
        "~": "whole home folder",
        "~/project/dots": "a container can replace",
        f"file://{user.home}/none": "cannot clone",
    }.items():
        use(dotfiles=dotfiles)
        assert reason in failure(user, "up")
    inside(user, "test ! -e ~/dotfiles")

    use(dotfiles="~/dots", setup=["echo first >>/tmp/ran", "exit 7"])
    assert "failed with status 7" in failure(user, "up")
    use(dotfiles="~/dots", setup=["echo first >>/tmp/ran", "echo second >>/tmp/ran"])
    ok(user, "up")
    assert inside(user, "cat /tmp/ran") == "script /root/dotfiles\nfirst\nsecond\n"
    listing = "cd ~/dotfiles; test ! -e outside; find . ! -type d | sort"
    assert inside(user, listing).split() == ["./.gitignore", "./install.sh", "./new", "./outside"]

    use(dotfiles=f"file://{dots}", dotfiles_install="ls -A >/tmp/ran", setup=["true"] * 3)
    ok(user, "up")
    assert "second" in inside(user, "cat /tmp/ran")
    ok(user, "rebuild")
    assert inside(user, "cat /tmp/ran").split() == [".gitignore", "install.sh", "odh"]


def test_dotfiles_leave_mounted_files_of_the_host_alone(docker_user):
    user = docker_user
    for name in (".config/a tool/rc", ".shrc", ".linked/rc", ".own"):
        user.write(user.home / "dots" / name, "dotfile\n")
    kept = [user.write(user.home / "real" / name, "host\n") for name in ("rc", "sub/rc", ".own")]
    describe(user, postCreateCommand="ln -s '.config/a tool/sub' ~/.linked")
    mounts = ["~/real:/root/.config/a tool", "~/real/rc:/root/.shrc"]
    user.configure(environments={"dotfiles": "~/dots", "mounts": mounts})
    ok(user, "up")
    assert inside(user, "cat ~/.own ~/.shrc").split() == ["dotfile", "host"]

    user.configure(environments={"dotfiles": "~/dots", "mounts": ["~/real:/root/dotfiles"]})
    assert "would overwrite" in failure(user, "rebuild")
    assert {it for it in (user.home / "real").rglob("*") if not it.is_dir()} == set(kept)
    assert [it.read_text() for it in kept] == ["host\n"] * 3


def test_commands_and_mounts_are_shown_without_their_secrets(user):
    command = "API_TOKEN='a hush' git clone https://me:hush@h.test/a?t=hush  A=b me@h.test:c"
    mount = "type=volume,source=a,target=/a,volume-opt=o=password=hush,readonly"
    own = {"setup": command, "dotfiles_install": command, "mounts": [mount]}
    user.configure(environments=own, project={"a": own | {"path": "~/a"}})
    shown = report(user, "config", "show")["settings"]
    masked = "API_TOKEN=*** git clone https://me:***@h.test/a?***  A=b me@h.test:c"
    for section in ("environments", "project.a"):
        values = [shown[f"{section}.{key}"]["value"] for key in own]
        assert values == [[masked], masked, [mount.replace("hush", "***")]]
