"""Each way in which Compose files can reach the host."""

import json

import pytest
from approving import (
    SECRET,
    approve,
    asks_again,
    blocked,
    configure,
    container,
    inside,
    outside,
    refused,
    review,
)
from images import BUSYBOX

APP = {"image": BUSYBOX, "command": ["sleep", "600"], "stop_grace_period": "0s"}


@pytest.fixture
def user(docker_user):
    assert docker_user.engine.compose
    docker_user.env["HOST_VALUE"] = SECRET
    configure(docker_user, dockerComposeFile="../compose.yml", service="app", workspaceFolder="/")
    yield docker_user
    docker_user.engine.clear()
    docker_user.engine.cli("network", "prune", "--force")


def write_compose(user, app=None, others=None, path="compose.yml", **sections):
    services = {"app": APP | (app or {})} | (others or {})
    user.write(path, json.dumps({"services": services} | sections, indent=1))


def test_included_and_extended_files_are_part_of_the_approval(user):
    user.write("base/base.yml", "services:\n  base:\n    volumes: ['../../outside:/mounted']\n")
    user.write("more/more.yml", json.dumps({"services": {"side": APP}}))
    outside(user)
    extends = {"file": "base/base.yml", "service": "base"}
    write_compose(user, {"extends": extends}, include=["more/more.yml"])
    report = blocked(
        user,
        "compose.file=./base/base.yml",
        "compose.file=./more/more.yml",
        "compose.path=services.app.volumes: ../outside (writable) (outside the repository)",
        "service=app",
    )
    approve(user, report)
    assert inside(user, "cat /mounted/marker") == SECRET
    assert len(user.engine.containers()) == 2

    user.write("base/base.yml", "services:\n  base:\n    pid: host\n")
    report = asks_again(user, "compose.file=./base/base.yml", "hostNamespace=pid")
    diffs = [change["diff"] for change in report["changes"] if "diff" in change]
    assert len(diffs) == 1 and "+    pid: host" in diffs[0]
    write_compose(user, include=["oci://localhost:5000/stack:1"])
    refused(user, "is remote", "rebuild")


def test_dotenv_cannot_move_a_mount_or_choose_files_unasked(user):
    configure(user, dockerComposeFile=[], service="app", workspaceFolder="/")
    write_compose(user, {"volumes": ["${SOURCE}:/mounted"]}, path="one.yml")
    user.write("data/marker", "inside")
    user.write(".env", "COMPOSE_FILE=one.yml\nSOURCE=./data\n")
    approve(user, review(user))
    user.write(".env", f"COMPOSE_FILE=one.yml\nSOURCE=./data\nUNUSED={SECRET}\n")
    assert not review(user)["needs_approval"]

    write_compose(user, path="two.yml")
    user.write(".env", "COMPOSE_FILE=one.yml:two.yml\nSOURCE=./data\n")
    asks_again(user, "compose.file=./two.yml")
    user.write(".env", f"COMPOSE_FILE=one.yml\nSOURCE={outside(user)}\n")
    where = f"{outside(user)} (writable) (outside the repository)"
    approve(user, blocked(user, f"compose.path=services.app.volumes: {where}"))
    assert inside(user, "cat /mounted/marker") == SECRET


def test_a_dotenv_that_the_host_command_writes_asks_before_the_start(user):
    write_compose(user, {"environment": {"V": "${MADE}"}})
    settings = {"dockerComposeFile": "../compose.yml", "service": "app"}
    configure(user, initializeCommand="echo MADE=1 > .env", **settings)
    done = user.odh("approve", "--fingerprint", blocked(user)["fingerprint"])
    assert done.returncode == 3 and not user.engine.containers(), done.stdout + done.stderr
    approve(user, asks_again(user, "compose.variables=./.env: MADE"))
    assert inside(user, "echo $V") == "1"


def test_files_and_variables_that_compose_reads_ask(user):
    user.write(outside(user) / "vars", f"FROM_FILE={SECRET}\n")
    user.write(outside(user) / "labels", f"from.file={SECRET}\n")
    user.write("own.env", "OWN=1\n")
    user.env["FOR_SECRET"] = SECRET
    app = {
        "env_file": ["../outside/vars", "own.env"],
        "label_file": "../outside/labels",
        "environment": ["HOST_VALUE"],
        "secrets": ["file", "variable"],
        "configs": ["settings"],
        "volumes": ["bound:/bound"],
    }
    write_compose(
        user,
        app,
        secrets={"file": {"file": "../outside/marker"}, "variable": {"environment": "FOR_SECRET"}},
        configs={"settings": {"file": "../outside/marker"}},
        volumes={"bound": {"driver_opts": {"type": "none", "o": "bind", "device": "../outside"}}},
    )
    report = blocked(
        user,
        "hostVariable=HOST_VALUE in Compose",
        "hostVariable=FOR_SECRET in Compose",
        "compose.path=env_file: ../outside/vars (outside the repository)",
        "compose.path=secrets.file.file: ../outside/marker (outside the repository)",
        "compose.path=volumes.bound.driver_opts: ../outside (writable) (outside the repository)",
    )
    approve(user, report)
    script = "cat /run/secrets/* /settings /bound/marker; echo $FROM_FILE$HOST_VALUE"
    assert inside(user, script) == SECRET * 6
    assert container(user)["Config"]["Labels"]["from.file"] == SECRET

    user.write("own.env", "OWN=2\n")
    assert not review(user)["needs_approval"]
    user.write("own.env", "OWN=${FOR_SECRET}\n")
    asks_again(user, "hostVariable=FOR_SECRET in ./own.env")
    (user.workspace / "own.env").unlink()
    (user.workspace / "own.env").symlink_to(outside(user) / "vars")
    asks_again(user, "link=./own.env -> ~/outside/vars")


def test_a_provider_runs_only_once_it_is_approved(user):
    marker = outside(user) / "ran"
    script = user.write("provide.sh", f"#!/bin/sh\ntouch {marker}\n")
    script.chmod(0o755)
    write_compose(user, {"volumes": [".:/w"]}, {"made": {"provider": {"type": "./provide.sh"}}})
    report = blocked(user, "compose.provider=made: ./provide.sh", "hostFile=./provide.sh")
    assert not marker.exists()
    approve(user, report)
    assert marker.exists()
    assert "Read-only" in inside(user, "touch /w/other && touch /w/provide.sh 2>&1 || true")
    script.write_text("#!/bin/sh\ntrue\n")
    asks_again(user, "hostFile=./provide.sh")


def test_another_projects_name_adopts_nothing(user):
    labels = [f"--label=com.docker.compose.{label}" for label in ("project=other", "service=app")]
    other = user.engine.cli("run", "-d", "--network=none", *labels, BUSYBOX, "sleep", "600")
    user.write(".env", "COMPOSE_PROJECT_NAME=other\n")
    write_compose(user, name="other")
    approve(user, blocked(user))
    made = container(user)
    assert made["Id"] != other and made["Config"]["Labels"]["com.docker.compose.project"] != "other"
    assert user.engine.inspect(other)["State"]["Running"]


def test_builds_and_service_settings_are_named(user):
    user.write(
        outside(user) / "Dockerfile", f"FROM {BUSYBOX}\nARG HOST_VALUE\nCOPY marker /copied\n"
    )
    user.engine.cli("volume", "create", "another-projects")
    app = {
        "image": "localhost/shared-name:1",
        "build": {"context": "../outside", "args": ["HOST_VALUE"]},
        "cap_add": ["CAP_SYS_PTRACE"],
        "ports": ["127.0.0.1:18082:80"],
        "volumes": ["shared:/shared"],
    }
    volumes = {"shared": {"external": True, "name": "another-projects"}}
    write_compose(user, app, volumes=volumes)
    report = blocked(
        user,
        "compose.path=services.app.build: ../outside (outside the repository)",
        "compose.setting=app: build.tags",
        "compose.setting=app: ports",
        "compose.setting=volumes.shared: external",
        "hostVariable=HOST_VALUE in Compose",
        "capAdd=SYS_PTRACE",
    )
    approve(user, report)
    assert inside(user, "cat /copied") == SECRET
    made = container(user)
    assert "80/tcp" in made["HostConfig"]["PortBindings"]
    assert "another-projects" in {mount.get("Name") for mount in made["Mounts"]}

    idle = APP | {"profiles": ["off"], "use_api_socket": True, "devices": ["/dev/null:/dev/n"]}
    idle["post_start"] = [{"command": "true", "privileged": True}]
    write_compose(user, app, {"idle": idle}, volumes=volumes)
    asks_again(user, "engineSocket=true", "privileged=true", "compose.setting=idle: devices")
    write_compose(user, {"volumes": ["..:/all"]})
    refused(user, "would expose odh's state", "rebuild")


def test_an_approval_holds_in_every_checkout(user):
    user.write("Dockerfile", f"FROM {BUSYBOX}\n")
    volumes = [".:/w", "${PWD}:/pwd", "${HOME}/outside:${HOME}/outside", "data:/data"]
    write_compose(user, {"build": ".", "volumes": volumes}, volumes={"data": {}})
    script = "git init -q && git add -A && git commit -qm one && git worktree add -q ../deep/second"
    assert user.call(["sh", "-c", script]).returncode == 0
    second = user.home / "deep/second"
    report = review(user, second)
    assert report["needs_approval"] and str(user.home) not in json.dumps(report["changes"])
    approve(user)
    text = (second / "compose.yml").read_bytes()
    (second / "compose.yml").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    assert not review(user, second)["needs_approval"]


def test_what_starts_is_what_was_read_and_values_stay_text(user):
    text = 'a"\n    privileged: true\n# $HOME ${HOST_VALUE} $$'
    write_compose(user, {"volumes": [f"{outside(user)}:/mounted"]}, path="swapped.yml")
    user.write("side/Dockerfile", f"FROM {BUSYBOX}\nARG A=built\nRUN echo $A > /built\n")
    side = {"build": "side", "command": ["sleep", "600"], "stop_grace_period": "0s"}
    write_compose(user, {"environment": {"OWN": "$$HOST_VALUE"}}, {"side": side})
    config = {"dockerComposeFile": "../compose.yml", "service": "app"}
    user.write("next.json", json.dumps(config))
    swap = "cp swapped.yml compose.yml; cp next.json .devcontainer/devcontainer.json"
    configure(
        user,
        dockerComposeFile="../compose.yml",
        service="app",
        workspaceFolder="/",
        containerEnv={"TEXT": text},
        initializeCommand=swap,
    )
    report = blocked(user)
    approve(user, report)
    assert inside(user, 'test ! -e /mounted; echo "$TEXT $OWN"') == text + " $HOST_VALUE"
    made = container(user)
    assert not made["HostConfig"]["Privileged"]
    (other,) = set(user.engine.containers()) - {made["Id"]}
    assert user.engine.cli("exec", other, "cat", "/built") == "built"
    asks_again(user, "compose.file=./compose.yml")


def test_a_missing_bind_source_is_not_created(user):
    write_compose(user, {"volumes": ["../absent:/mounted"]})
    done = user.odh("approve", "--fingerprint", blocked(user)["fingerprint"])
    assert done.returncode != 0 and "absent" in done.stderr
    assert not (user.home / "absent").exists()
    (user.home / "absent").mkdir()
    assert "/mounted" in {mount["Destination"] for mount in container(user)["Mounts"]}
