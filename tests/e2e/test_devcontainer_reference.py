"""The same config must give the same result with odh and with the reference CLI."""

import json

import pytest
from features import Site, bring_up, merged, publish, tarball, write_config, write_feature
from lab import UID

LABEL = [
    {
        "id": "earlier",
        "capAdd": ["SYS_PTRACE"],
        "containerEnv": {"FROM_LABEL": "${containerWorkspaceFolder}", "BOTH": "label"},
        "remoteEnv": {"REMOTE": "label", "KEPT": "${containerEnv:BOTH}!"},
        "mounts": ["source=replaced,target=/data,type=volume"],
        "forwardPorts": [80, "db:5432"],
        "customizations": {"vscode": {"extensions": ["a.b"]}},
        "hostRequirements": {"cpus": 1, "memory": "1mb"},
        "onCreateCommand": "echo label >>/tmp/ran",
        "initializeCommand": "not a label's to set",
    },
    {"remoteUser": "dev", "waitFor": "postStartCommand", "portsAttributes": {"80": {"label": "a"}}},
]
FACTS = """id; pwd; stat -c %u:%g /home/dev; grep dev /etc/passwd /etc/group
cat /installed /built /tmp/ran /tmp/entered; echo "$REMOTE $KEPT $TOOLS" """


@pytest.fixture
def labelled(docker_user):
    text = json.dumps(json.dumps(LABEL)).replace("$", "\\$")
    return docker_user.engine.derive("localhost/labelled:1", f"LABEL devcontainer.metadata={text}")


def reference(user, *args):
    done = user.devcontainer(args[0], "--workspace-folder", ".", *args[1:])
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_same_merge(user):
    theirs = json.loads(reference(user, "read-configuration", "--include-merged-configuration"))
    del theirs["mergedConfiguration"]["configFilePath"]
    assert merged(user) == theirs["mergedConfiguration"]
    return theirs["mergedConfiguration"]


def settings_of(user, container):
    """Less what each tool adds for itself."""
    found = user.engine.inspect(container)
    host, config = found["HostConfig"], found["Config"]
    keys = ["Privileged", "Init", "SecurityOpt", "PortBindings", "ExtraHosts"]
    project = config["Labels"].get("com.docker.compose.project")

    def source_of(mount):
        return mount.get("Name", mount["Source"]).replace(f"{project}_", "PROJECT_")

    mounts = {
        mount["Destination"]: (source_of(mount), mount["RW"])
        for mount in found["Mounts"]
        if not mount["Destination"].startswith("/.odh")
    }
    return {key: host.get(key) or None for key in keys} | {
        "capabilities": sorted(name.removeprefix("CAP_") for name in host["CapAdd"] or []),
        "user": config["User"] or "root",
        "env": sorted(entry for entry in config["Env"] if not entry.startswith(("GIT_", "ODH_"))),
        "mounts": mounts,
    }


def assert_same_container(user, lockfile=None):
    """Returns the facts that a command in it sees."""
    script = ["sh", "-c", f"exec 2>/dev/null; {FACTS}"]
    container = bring_up(user)
    ours = settings_of(user, container), user.odh("exec", "--", *script).stdout
    locked = lockfile and lockfile.read_text()
    user.engine.clear()
    if lockfile:
        lockfile.write_text("")
    container = json.loads(reference(user, "up"))["containerId"]
    assert ours == (settings_of(user, container), reference(user, "exec", *script))
    assert locked == (lockfile and lockfile.read_text())
    return ours[1]


def test_an_image_with_a_label(docker_user, labelled):
    user = docker_user
    user.write("shared/file")
    config = dict(
        image=labelled,
        capAdd=["NET_ADMIN", "SYS_PTRACE"],
        securityOpt=["no-new-privileges"],
        init=True,
        appPort=[18080, "127.0.0.1:18081:81"],
        runArgs=["--add-host", "db:127.0.0.9"],
        containerEnv={"BOTH": "${localWorkspaceFolderBasename} $HOME 'a'"},
        remoteEnv={"REMOTE": "${containerWorkspaceFolderBasename}"},
        mounts=[
            {"type": "volume", "source": "kept", "target": "/data"},
            "src=${localWorkspaceFolder}/shared,dst=/shared,type=bind,readonly",
        ],
        forwardPorts=["localhost:80", 81],
        hostRequirements={"memory": "2mb", "storage": "1kb"},
        extensions=["c.d"],
        customizations={"vscode": {"settings": {"a": 1}}, "other": {}},
        onCreateCommand=["sh", "-c", 'echo "$0" >>/tmp/ran', "$a list"],
        postCreateCommand={"one": "echo object >>/tmp/ran", "two": ["true"]},
        postStartCommand="echo $REMOTE >>/tmp/ran",
    )
    write_config(user, **config)
    assert assert_same_merge(user)["capAdd"] == ["SYS_PTRACE", "NET_ADMIN"]

    # The reference replaces these only once there is a container.
    config["containerEnv"] |= {"ID": "${devcontainerId}", "HOST": "${env:LANG}${localEnv:NO:d}"}
    write_config(user, **config)
    facts = assert_same_container(user)
    assert facts.startswith(f"uid={UID}(dev) gid={UID}(dev)")
    assert "label\n$a list\nobject\nproject\n" in facts


def test_a_dockerfile(docker_user, labelled):
    user = docker_user
    user.write("note", "copied\n")
    user.write(
        ".devcontainer/Dockerfile",
        "ARG BASE=none\nFROM $BASE AS base\nARG WORD\nCOPY note /built\nRUN echo $WORD >>/built\n"
        'FROM base AS chosen\nUSER dev\nCMD ["sh", "-c", "echo own >/tmp/entered; sleep 999"]\n'
        "FROM scratch\n",
    )
    build = {"dockerfile": ".devcontainer/Dockerfile", "context": ".", "target": "chosen"}
    user.write(
        ".devcontainer.json",
        json.dumps(
            {
                "build": build | {"args": {"BASE": labelled, "WORD": "given"}},
                "overrideCommand": False,
                "updateRemoteUserUID": False,
                "workspaceMount": "source=${localWorkspaceFolder},target=/code,type=bind",
                "workspaceFolder": "/code/.devcontainer",
            }
        ),
    )
    assert assert_same_merge(user)["remoteUser"] == "dev"
    facts = assert_same_container(user)
    assert facts.startswith("uid=1000(dev)") and "copied\ngiven\nlabel\nown\n" in facts


def test_compose(docker_user, labelled):
    user = docker_user
    assert user.engine.compose
    service = {
        "build": {"context": ".", "args": {"BASE": labelled}},
        "image": "localhost/shared-build",
        "user": "dev",
        "command": [
            "sh",
            "-c",
            "echo $$0 >>/tmp/entered; exec sleep 999",
            "own",
        ],
        "environment": {"OWN": "a$$b", "BOTH": "service"},
        "volumes": ["..:/code"],
    }
    user.write(".devcontainer/Dockerfile", "ARG BASE\nFROM $BASE\n")
    worker = {"image": service["image"], "pull_policy": "never", "command": ["true"]}
    services = {"app": service, "worker": worker}
    user.write(".devcontainer/compose.yml", json.dumps({"services": services}))
    write_feature(user, ".devcontainer/local", entrypoint="echo feature >>/tmp/entered")
    write_config(
        user,
        dockerComposeFile="compose.yml",
        service="app",
        workspaceFolder="/code",
        features={"./local": {}},
        updateRemoteUserUID=False,
    )
    assert assert_same_merge(user)["entrypoints"]
    assert "feature\nown\n" in assert_same_container(user)


def test_a_compose_service_that_only_names_an_image(docker_user, labelled):
    user = docker_user
    assert user.engine.compose
    service = {"image": labelled, "command": ["sleep", "999"], "volumes": ["../data/pg:/pg"]}
    user.write(".devcontainer/compose.yml", json.dumps({"services": {"app": service}}))
    write_config(
        user,
        dockerComposeFile="compose.yml",
        service="app",
        workspaceFolder="/",
        mounts=["source=nm,target=/nm,type=volume"],
        updateRemoteUserUID=False,
    )
    assert assert_same_merge(user)["remoteUser"] == "dev"
    assert "\nlabel\n" in assert_same_container(user)
    assert (user.workspace / "data/pg").stat().st_uid == user.workspace.stat().st_uid


def test_features_of_each_kind(docker_user):
    user, engine = docker_user, docker_user.engine
    engine.log_in(user.home)
    public, private = f"{engine.registry}/kinds", f"{engine.private_registry}/kinds"
    publish(
        user,
        engine.registry,
        "kinds",
        needed={"containerEnv": {"TOOLS": "/a b:${PATH}"}, "capAdd": ["SYS_PTRACE"]},
        late={"installsAfter": [f"{public}/needed"], "postCreateCommand": "echo late >>/tmp/ran"},
    )
    needs = {f"{public}/needed:1": {"version": "2"}}
    publish(user, engine.private_registry, "kinds", secret={"dependsOn": needs, "init": True})
    mount = {"type": "volume", "source": "of-feature", "target": "/of-feature"}
    write_feature(user, ".devcontainer/local", mounts=[mount], customizations={"a": {"b": 1}})
    lockfile = user.write(".devcontainer/devcontainer-lock.json")
    with Site(user, secure=True) as site:
        site.pages["/devcontainer-feature-packed.tgz"] = tarball("packed", onCreateCommand=["true"])
        url = f"{site.url}/devcontainer-feature-packed.tgz"
        write_config(
            user,
            image=engine.busybox,
            remoteUser="dev",
            updateRemoteUserUID=False,
            features={
                f"{private}/secret:1": {"my-flag": True},
                f"{public}/late": "3",
                "./local": {"version": "${localWorkspaceFolderBasename}"},
                url: {},
            },
            overrideFeatureInstallOrder=[url],
        )
        # The tarball is on this machine, so it is fetched only after an approval.
        bring_up(user)
        facts = assert_same_container(user, lockfile)
        assert assert_same_merge(user)["init"]
    names = [line.split()[0] for line in facts.splitlines() if " dev /home/dev root" in line]
    assert names == ["packed", "local", "needed", "late", "secret"]
    assert len(json.loads(lockfile.read_text())["features"]) == 4


def assert_all_steps_build(user):
    write_feature(user, ".devcontainer/local")
    user.write(".devcontainer/Dockerfile", f"FROM {user.engine.busybox}\nUSER dev\n")
    write_config(user, build={"dockerfile": "Dockerfile"}, features={"./local": "1"})
    bring_up(user)
    done = user.odh("exec", "--", "sh", "-c", "id -un; cat /installed; touch written")
    assert done.stdout == "dev\nlocal 1 false dev /home/dev dev \n", done.stderr
    if user.uid:
        assert (user.workspace / "written").stat().st_uid == user.uid


def test_docker_builds_each_step_once(docker_user):
    assert_all_steps_build(docker_user)
    again = docker_user.odh("rebuild")
    assert again.returncode == 0 and "odh-build" in again.stderr
    assert "odh-features" not in again.stderr and "odh-uid" not in again.stderr


@pytest.mark.parametrize("engine", ["podman", "rootless"], indirect=True)
def test_podman_builds_each_step(engine_user):
    assert_all_steps_build(engine_user)
