"""Each way in which devcontainer.json, a label, a feature or a Dockerfile can reach the host."""

import json
import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from approving import (
    SECRET,
    approve,
    asks_again,
    bind,
    blocked,
    changes_in,
    configure,
    container,
    inside,
    outside,
    refused,
    review,
)
from environments import ok
from images import BUSYBOX


@pytest.fixture
def user(docker_user):
    docker_user.env["HOST_VALUE"] = SECRET
    return docker_user


def write_feature(user, folder, **settings):
    metadata = {"id": "thing", "version": "1.0.0"} | settings
    user.write(f"{folder}/devcontainer-feature.json", json.dumps(metadata))
    user.write(f"{folder}/install.sh", '#!/bin/sh\necho "$WORD" > /installed\n').chmod(0o755)


@contextmanager
def serving(user, folder):
    """Serves a folder on the engine's loopback. Gives its address and the paths asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *args):
            asked.append(self.path)

    with user.engine.network():
        server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://localhost:{server.server_port}", asked
    finally:
        server.shutdown()
        server.server_close()


def test_settings_that_stay_inside_never_ask(user):
    configure(
        user,
        postCreateCommand="touch /created",
        containerEnv={"A": "literal"},
        forwardPorts=[3000],
        portsAttributes={"3000": {"onAutoForward": "openBrowser", "elevateIfNeeded": True}},
        customizations={"vscode": {"settings": {"a": "${localEnv:HOST_VALUE}"}}},
        secrets={"HOST_VALUE": {}},
    )
    assert review(user)["changes"] == []
    made = container(user)
    assert inside(user, "ls /created; echo $A") == "/created\nliteral"
    assert not made["HostConfig"]["PortBindings"] and SECRET not in json.dumps(made)


def test_host_variables_ask_by_name_and_are_never_stored(user):
    user.write(".devcontainer/Dockerfile", f"FROM {BUSYBOX}\nARG A\nRUN echo $A > /built\n")
    write_feature(user, ".devcontainer/thing", options={"word": {"type": "string"}})
    user.env |= {name: SECRET for name in ("FOR_BUILD", "FOR_FEATURE", "FOR_COMMAND")}
    configure(
        user,
        build={"dockerfile": "Dockerfile", "args": {"A": "${localEnv:FOR_BUILD}"}},
        features={"./thing": {"word": "${localEnv:FOR_FEATURE}"}},
        containerEnv={"B": "${localEnv:HOST_VALUE}"},
        postCreateCommand="echo ${env:FOR_COMMAND} > /created",
    )
    names = ("HOST_VALUE", "FOR_BUILD", "FOR_FEATURE", "FOR_COMMAND")
    approve(user, blocked(user, *(f"hostVariable={name}" for name in names)))
    assert inside(user, "cat /built /installed /created; echo $B").split() == [SECRET] * 4
    stored = list((user.home / ".local/state").rglob("odh.db*"))
    assert stored and not any(SECRET.encode() in path.read_bytes() for path in stored)
    assert not review(user, env={"HOST_VALUE": "another"})["needs_approval"]


def test_mounts_ports_and_engine_arguments_ask(user):
    configure(
        user,
        initializeCommand="echo FROM_FILE=1 > vars; echo TOKEN=$$ >> vars",
        mounts=[bind(outside(user)), "source=another-projects,target=/volume"],
        workspaceMount=bind("${localWorkspaceFolder}", "/work"),
        workspaceFolder="/work",
        runArgs=["--env-file", "vars", "-e", "HOST_VALUE"],
        capAdd=["SYS_PTRACE"],
        securityOpt=["seccomp=unconfined"],
        appPort=[18080, "18081:81"],
    )
    report = blocked(
        user,
        "mounts=source=another-projects,target=/volume",
        "runArgs=--env-file=vars",
        "hostVariable=HOST_VALUE in runArgs",
        "capAdd=SYS_PTRACE",
        "securityOpt=seccomp=unconfined",
        "appPort=127.0.0.1:18080:18080",
        "appPort=18081:81",
    )
    approve(user, report)
    script = "cat /mounted/marker; head -1 /work/vars; echo $FROM_FILE $HOST_VALUE"
    assert inside(user, script).split() == [
        SECRET + "FROM_FILE=1",
        "1",
        SECRET,
    ]
    settings = container(user)["HostConfig"]
    assert settings["PortBindings"]["18080/tcp"][0]["HostIp"] == "127.0.0.1"
    assert "SYS_PTRACE" in settings["CapAdd"][0]
    user.write("vars", "FROM_FILE=1\nHOME\n")
    asks_again(user, "hostVariable=HOME")


def test_a_host_command_is_approved_with_the_scripts_that_it_calls(user):
    user.write("init.sh", ". ./lib.sh\n")
    user.write("lib.sh", "echo first >> ran\n")
    configure(user, initializeCommand="sh init.sh")
    report = blocked(user, "initializeCommand=sh init.sh", "hostFile=./lib.sh")
    assert not (user.workspace / "ran").exists()
    approve(user, report)
    ok(user, "stop")
    assert not review(user)["needs_approval"]

    user.write("lib.sh", "echo second\u200b >> ran\n")
    blocked(user)
    assert "| +echo second<U+200B> >> ran" in user.odh("review").stdout
    assert (user.workspace / "ran").read_text() == "first\n"


def test_a_bind_source_that_became_a_link_asks(user):
    user.write("data/marker", "inside")
    configure(user, mounts=[bind("${localWorkspaceFolder}/data")])
    approve(user, blocked(user))
    assert inside(user, "cat /mounted/marker") == "inside"
    ok(user, "stop")
    (user.workspace / "data").rename(user.workspace / "old")
    (user.workspace / "data").symlink_to(outside(user))
    approve(user, blocked(user, f"link={bind('${localWorkspaceFolder}/data')} -> ~/outside"))
    assert inside(user, "cat /mounted/marker") == SECRET


def test_mounts_in_engine_arguments_get_the_private_git_and_the_pins(user):
    user.write("data/marker", "inside")
    assert user.call(["git", "init", "-q"]).returncode == 0
    mounts = ["-v", "${localWorkspaceFolder}:/w", "-v", "${localWorkspaceFolder}/data:/d"]
    configure(user, workspaceMount="", workspaceFolder="/w", runArgs=mounts + ["--restart=always"])
    approve(user, blocked(user))
    script = "mkdir -p .git/hooks && touch .git/hooks/new data/new; mv data old 2>&1 || true"
    assert "busy" in inside(user, script)
    assert (user.workspace / "data/new").exists()
    assert not (user.workspace / ".git/hooks/new").exists()


def test_a_dockerfile_and_a_linked_context_outside_ask(user):
    user.write(outside(user) / "Dockerfile", f"FROM {BUSYBOX}\nCOPY marker /copied\n")
    configure(user, dockerFile="../../outside/Dockerfile")
    blocked(user, "build.context=../outside (outside the repository)")
    (user.workspace / "context").symlink_to(outside(user))
    configure(user, build={"dockerfile": "../../outside/Dockerfile", "context": "../context"})
    report = blocked(
        user,
        "build.dockerfile=../outside/Dockerfile (outside the repository)",
        "build.context=./context (outside the repository)",
        "link=./context -> ~/outside",
    )
    approve(user, report)
    assert inside(user, "cat /copied") == SECRET


def test_a_build_that_fetches_or_takes_options_asks(user):
    with serving(user, outside(user)) as (address, asked):
        user.write(".devcontainer/Dockerfile", f"FROM {BUSYBOX}\nADD {address}/marker /fetched\n")
        build = {"dockerfile": "Dockerfile", "options": ["--label", "a=b"], "cacheFrom": BUSYBOX}
        configure(user, build=build)
        expected = ("build.options=--label=a=b", f"build.cacheFrom={BUSYBOX}")
        report = blocked(user, f"dockerfile=ADD {address}/marker", *expected)
        assert not asked
        approve(user, report)
    assert inside(user, "cat /fetched") == SECRET
    user.write(
        ".devcontainer/Dockerfile",
        f"# syntax=localhost/front\nFROM {BUSYBOX}\nRUN --mount=type=cache,target=/c true\n",
    )
    configure(user, build=build | {"cacheFrom": f"type=local,src={outside(user)}"})
    asks_again(user, "dockerfile=# syntax", "dockerfile=RUN --mount", "build.cacheFrom=type=local")


def test_an_images_label_is_reviewed_after_the_pull(user):
    label = {"mounts": [bind(outside(user))], "containerEnv": {"A": "${localEnv:HOST_VALUE}"}}
    line = f"LABEL devcontainer.metadata='{json.dumps([label])}'"
    engine = user.engine
    image = engine.publish(
        engine.derive("localhost/labelled:1", line), f"{engine.registry}/labelled:1"
    )
    configure(user, image=image)
    assert not review(user)["needs_approval"]
    assert user.odh("up").returncode == 3 and not engine.containers()
    report = blocked(user, f"mounts={bind(outside(user))}", "hostVariable=HOST_VALUE")
    assert image in report["changes"][0]["from"]
    approve(user, report)
    assert inside(user, "cat /mounted/marker; echo $A") == SECRET * 2
    configure(user, image="localhost/labelled:1")
    assert not review(user)["needs_approval"]


def test_what_a_features_dependency_adds_asks(user):
    write_feature(user, ".devcontainer/thing", dependsOn={"./other": {}})
    write_feature(user, ".devcontainer/other", id="other", capAdd=["NET_ADMIN"])
    configure(user, features={"./thing": {}})
    approve(user, blocked(user, "capAdd=NET_ADMIN"))
    made = container(user)
    assert "NET_ADMIN" in made["HostConfig"]["CapAdd"][0]
    write_feature(user, ".devcontainer/other", id="other", version="2.0.0", capAdd=["NET_ADMIN"])
    assert not review(user)["needs_approval"]

    built = user.engine.inspect(made["Image"])["RepoTags"][0]
    configure(user, image=built)
    asks_again(user, f"image={built}")


def test_a_feature_on_this_machine_is_not_fetched_before_approval(user):
    write_feature(user, outside(user) / "source")
    archive = outside(user) / "devcontainer-feature-thing.tgz"
    assert user.call(["tar", "czf", archive, "-C", outside(user) / "source", "."]).returncode == 0
    with serving(user, outside(user)) as (address, asked):
        configure(user, features={f"{address}/{archive.name}": {}})
        report = blocked(user, f"feature={address}/{archive.name}")
        assert not asked
        approve(user, report)
    assert inside(user, "ls /installed") == "/installed"


def test_a_lockfile_link_and_gits_config_lead_nowhere(user):
    marker = outside(user) / "written"
    assert user.call(["git", "init", "-q"]).returncode == 0
    settings = f"[core]\nworktree = {user.home}\nfsmonitor = touch {marker}\n"
    user.write(".git/config", (user.workspace / ".git/config").read_text() + settings)
    write_feature(user, ".devcontainer/thing")
    (user.workspace / ".devcontainer/devcontainer-lock.json").symlink_to(marker)
    configure(user, features={"./thing": {}})
    sources = {mount["Source"] for mount in container(user)["Mounts"]}
    assert str(user.workspace) in sources and str(user.home) not in sources
    assert inside(user, "ls /installed") == "/installed" and not marker.exists()


def test_a_gpu_and_an_unknown_setting_ask(user):
    configure(user, hostRequirements={"gpu": "optional"}, novel=1)
    approve(user, blocked(user, "hostRequirements=gpu: optional", "unknownSetting=novel: 1"))
    assert inside(user, "echo started") == "started"


def test_what_no_approval_allows_is_refused(user):
    configure(user, mounts=[bind("${localEnv:HOME}") + ",readonly"])
    refused(user, "would expose odh's state")
    configure(user, runArgs=["-v", f"{user.prefix}/libexec:/programs"])
    refused(user, "would expose odh's programs")
    configure(user, image="--privileged")
    refused(user, "image")
    write_feature(user, outside(user))
    (user.workspace / ".devcontainer/linked").symlink_to(outside(user))
    configure(user, features={"./linked": {}})
    refused(user, "linked")
    config = user.write(".devcontainer/devcontainer.json", '{"image": "a", "image": "b"}')
    refused(user, "image")
    config.unlink()
    os.mkfifo(config)
    refused(user, "devcontainer.json")


def test_an_approval_holds_in_every_checkout_and_layout(user):
    user.write("init.sh", "true\n")
    mount = "source=${localWorkspaceFolderBasename}-cache,target=/cache"
    configure(user, mounts=[mount], initializeCommand="sh ${localWorkspaceFolder}/init.sh")
    script = "git init -q && git add -A && git commit -qm one && git worktree add -q ../second"
    assert user.call(["sh", "-c", script]).returncode == 0
    second = user.home / "second"
    assert review(user, second)["needs_approval"]
    approve(user)
    settings = json.loads((second / ".devcontainer/devcontainer.json").read_text())
    text = "// A note.\n" + json.dumps(settings | {"name": "new"}, indent=2, sort_keys=True)
    user.write(second / ".devcontainer/devcontainer.json", text)
    assert not review(user, second)["needs_approval"]


def test_rules_forbid_privileged_and_the_socket_however_they_are_spelled(user):
    assert user.engine.compose
    deny = ["privileged=true", "engineSocket=true"]
    user.configure(plugins={"approval": ["rules", "manual"]}, plugin={"rules": {"deny": deny}})
    socket = user.env["DOCKER_HOST"].removeprefix("unix://")
    write_feature(user, ".devcontainer/thing", privileged=True)
    side = {"image": BUSYBOX, "privileged": "${UNSET:-true}", "volumes": [f"{socket}:/s"]}
    services = {"app": {"image": BUSYBOX}, "side": side}
    user.write(".devcontainer/compose.yml", json.dumps({"services": services}))
    for settings, expected in [
        ({"privileged": True}, deny[:1]),
        ({"runArgs": ["--privileged=1"]}, deny[:1]),
        ({"features": {"./thing": {}}}, deny[:1]),
        ({"runArgs": ["-v", f"{os.path.dirname(socket)}:/s:ro"]}, deny[1:]),
        ({"dockerComposeFile": "compose.yml", "service": "app"}, deny),
    ]:
        configure(user, **settings)
        report = json.loads(user.odh("review", "--json").stdout)
        assert set(expected) <= changes_in(report)
        for command in (["up"], ["approve", "--fingerprint", report["fingerprint"]]):
            done = user.odh(*command)
            assert done.returncode != 0 and "plugin.rules.deny" in done.stdout + done.stderr
    assert not user.engine.containers()
    configure(user, capAdd=["SYS_PTRACE"])
    approve(user, blocked(user))
    assert inside(user, "echo started") == "started"


def test_a_label_in_the_projects_own_dockerfile_adds_nothing(user):
    label = json.dumps([{"mounts": [bind(outside(user))]}])
    lines = f"FROM {BUSYBOX}\nLABEL devcontainer.metadata='{label}'\n"
    user.write(".devcontainer/Dockerfile", lines)
    configure(user, build={"dockerfile": "Dockerfile"})
    ok(user, "up")
    ok(user, "rebuild")
    assert "/mounted" not in {mount["Destination"] for mount in container(user)["Mounts"]}


@pytest.mark.parametrize("engine", ["podman"], indirect=True)
def test_podman_reads_no_image_file_and_what_odh_adds_does_not_ask(engine_user):
    user, archive = engine_user, outside(engine_user) / "image.tar"
    configure(user, remoteUser="dev")
    assert review(user)["changes"] == []
    user.engine.cli("save", "--output", archive, BUSYBOX)
    lines = (
        f"FROM docker-archive:{archive} AS file\nFROM {BUSYBOX}\nCOPY --from=file /etc /copied\n"
    )
    user.write(".devcontainer/Dockerfile", lines)
    configure(user, build={"dockerfile": "Dockerfile"})
    report = blocked(user, f"image=docker-archive:{archive}")
    done = user.odh("approve", "--fingerprint", report["fingerprint"])
    assert done.returncode == 1 and "rejected by policy" in done.stderr
    user.write(".devcontainer/Dockerfile", lines.replace(f"docker-archive:{archive}", BUSYBOX))
    ok(user, "up")
    assert "passwd" in inside(user, "ls /copied")
