"""The engines' plugins, beyond what the conformance suite asks of every runtime."""

import json
import signal
import socket

import pytest
from engines import client_plugin
from harness import need, wait_until
from runtime_driver import Driver, bind


def on(*kinds):
    return pytest.mark.parametrize("engine", kinds, indirect=True)


def test_no_engine_is_a_warning_with_each_fix(user):
    need("docker"), need("podman")
    report = json.loads(user.odh("doctor", "--json").stdout)
    checks = {it["name"]: it for it in report["checks"]}
    assert report["ok"] and checks["runtime"]["status"] == "warning"
    assert "no-engine.sock" in checks["plugin docker"]["detail"]
    assert "systemctl start docker" in checks["plugin docker"]["fix"]
    said = Driver(user, PATH=str(user.home)).error("select")
    assert "docker is not on the PATH. Install" in said and "podman is not on the PATH" in said
    assert "choose from: compose, docker, kubernetes, podman" in Driver(user).error(
        "select", runtime="lxc"
    )


def test_auto_finds_the_engine_and_then_starts_no_program(engine_user):
    name = engine_user.engine.name
    log = engine_user.write("calls")
    for program in ("docker", "podman"):
        script = f'#!/bin/sh\necho "$*" >>{log}\nexec {need(program)} "$@"\n'
        engine_user.write(f"../bin/{program}", script).chmod(0o755)
    engine_user.env["PATH"] = f"{engine_user.home}/bin:{engine_user.env['PATH']}"
    run = Driver(engine_user)
    assert run("select") == {"name": name, "maps_user": engine_user.engine.kind == "rootless"}
    assert ("system service" in log.read_text()) == (name == "podman")
    log.write_text("")
    assert run("find_image", image=engine_user.engine.busybox)["id"]
    assert (run("list"), run("inspect", name="one"), log.read_text()) == ([], None, "")
    assert f"environments run on {name}" in engine_user.odh("doctor").stdout


def test_dockers_address_is_the_one_that_its_client_uses(docker_user):
    user, engine = docker_user, docker_user.engine
    address, dead = user.env.pop("DOCKER_HOST"), f"unix://{user.home}/dead.sock"
    relay = ["socat", "TCP-LISTEN:2375,bind=127.0.0.1,fork", f"UNIX-CONNECT:{engine.socket}"]
    engine.daemon(relay, ("127.0.0.1", 2375))
    for name, host in {"live": address, "dead": dead, "far": "tcp://127.0.0.1:2375"}.items():
        user.call(["docker", "context", "create", name, f"--docker=host={host}"]).check_returncode()

    def reaches(**env):
        process = Driver(user, **env).start("list", runtime="docker")
        by_client = user.call(["docker", "ps"], env=env).returncode == 0
        assert (process.wait() == 0) == by_client, process.stderr.read()
        return by_client

    assert reaches()
    user.call(["docker", "context", "use", "dead"])
    assert not reaches() and reaches(DOCKER_CONTEXT="live") and reaches(DOCKER_CONTEXT="default")
    assert reaches(DOCKER_HOST=address) and not reaches(DOCKER_HOST=dead, DOCKER_CONTEXT="live")
    # The probe is remembered, so this is the call's own message.
    assert "dead.sock: No such file or directory. Start it" in Driver(user).error("list")
    typo = Driver(user, DOCKER_CONTEXT="typo").error("list", runtime="docker")
    assert 'no Docker context "typo"' in typo
    refused = Driver(user, DOCKER_HOST="tcp://127.0.0.1:1").error("list", runtime="docker")
    assert "does not answer at tcp://127.0.0.1:1" in refused
    (user.workspace / ".git").mkdir()
    (user.home / "linked").symlink_to(user.workspace)
    exposed = Driver(user, DOCKER_CONFIG=f"{user.home}/linked").error("list", runtime="docker")
    assert "DOCKER_CONFIG leads into the checkout" in exposed
    assert reaches(DOCKER_CONFIG=f"{user.home}/elsewhere")
    assert reaches(DOCKER_HOST=address)
    direct = Driver(user, DOCKER_HOST=address, DOCKER_CONFIG=f"{user.home}/linked")
    for runtime in ("docker", "podman"):
        refused = direct.error("pull", runtime=runtime, image="localhost:1/absent")
        assert "DOCKER_CONFIG leads into" in refused

    far = Driver(user, DOCKER_CONTEXT="far")
    far.create()
    assert far.shell("echo there") == "there\n"


@on("docker", "podman")
def test_pulls_use_logins_and_stop_on_cancel(engine_user):
    engine, run = engine_user.engine, Driver(engine_user)
    image = engine.publish(engine.busybox, f"{engine.private_registry}/private:1")
    assert f"cannot pull {image}" in run.error("pull", image=image)
    engine.log_in(engine_user.home)
    assert run("find_image", image=image) is None
    assert run("find_image", image=engine.busybox) == run("pull", image=image) and run.progress
    assert "not the name of an image" in run.error("pull", image="dir:/etc")

    with engine.network(), socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        pulling = run.start("pull", image=f"localhost:{silent.getsockname()[1]}/slow:1")
        with silent.accept()[0]:
            pulling.send_signal(signal.SIGINT)
            assert pulling.wait(20) == 1 and "cancelled" in pulling.stderr.read()


@pytest.mark.parametrize(
    "engine, buildkit", [("docker", 0), ("docker", 1), ("rootless", 0)], indirect=["engine"]
)
def test_build_arguments_keep_their_meaning_and_cannot_steer_the_client(engine_user, buildkit):
    engine, run = engine_user.engine, Driver(engine_user, DOCKER_BUILDKIT=str(buildkit))
    if buildkit:
        (plugins := engine_user.home / ".docker/cli-plugins").mkdir(parents=True)
        (plugins / "docker-buildx").symlink_to(client_plugin("docker-buildx"))
    dockerfile = """\ufeff# escape=\\
        ARG BASE=absent
        ARG KEPT=global
        FROM ${BASE}${UNUSED}
        RUN test -z "$LINES" && test "$no_proxy" = example.invalid
        arg LINES="a default"
        ARG \\
          # A comment.
          LD_PRELOAD
        ARG KEPT
        LABEL seen="$LD_PRELOAD $KEPT"
        RUN test "$LINES" = "$(printf 'one\\ntwo')"
        """.replace(
        "\n        ", "\r\n"
    )
    arguments = {"BASE": engine.busybox, "LINES": "one\ntwo", "LD_PRELOAD": "/absent.so"}
    arguments |= {"no_proxy": "example.invalid", "UNUSED": "-undeclared"}
    build = dict(tag="odh-test:1", context=str(engine_user.workspace))
    image = run("build", **build, dockerfile=dockerfile, arguments=arguments, cache_from=["x:1"])
    assert image["labels"]["seen"] == "/absent.so global"
    assert "cannot be preloaded" not in run.progress
    again = run("build", **build, dockerfile=dockerfile, arguments=arguments)
    assert again["id"] == image["id"]
    failing = f"FROM {engine.busybox}\nRUN echo the-$((1 + 1))nd; false"
    error = run.error("build", **build, dockerfile=failing)
    assert "false" in error and "the-2nd" not in error and "\\x0d" not in error
    assert "the-2nd" in run.progress
    if engine.name == "podman":
        archive = engine.home / "saved.tar"
        engine.cli("save", "--output", archive, engine.busybox)
        said = run.error("build", **build, dockerfile=f"FROM docker-archive:{archive}")
        assert "rejected by policy" in said


@on("docker", "podman")
def test_settings_in_the_clients_own_syntax(engine_user):
    engine, run = engine_user.engine, Driver(engine_user)
    odd = engine_user.write('a,b="c" d/file', "content").parent
    engine_user.write("variables", "FROM_FILE=yes\n")
    made = run.create(
        engine_arguments=["--name", "chosen", "--env-file", "variables", "-d"],
        folder=str(engine_user.workspace),
        env={"OWN": "yes"},
        labels={"dev.odh.workload": "another"},
        ports=["127.0.0.1:18080:80"],
        capabilities=["SYS_PTRACE"],
        init=True,
        requirements={"gpu": True},
        mounts=[
            bind(odd, "/x,y", "consistency=cached"),
            {"type": "volume", "source": "named", "target": "/named"},
            {"type": "volume", "target": "/nameless"},
            {"type": "tmpfs", "target": "/memory", "options": ["tmpfs-size=1048576"]},
        ],
    )
    assert "no nvidia runtime" in run.progress
    assert run("list") == [made] and made["id"] == engine.inspect("chosen")["Id"]
    assert run.shell("echo $FROM_FILE $OWN $(cat /x,y/file); httpd -p 80") == "yes yes content\n"
    with engine.network(), socket.create_connection(("127.0.0.1", 18080), 10):
        assert "SYS_PTRACE" in str(engine.inspect("chosen")["HostConfig"]["CapAdd"])
    assert "exists already" in run.error("create", **run.workload())
    run("remove", name="one", with_data=True)
    assert engine.cli("volume", "ls", "--quiet") == "named"
    engine.cli("volume", "rm", "named")

    for settings, reason in [
        ({"engine_arguments": [engine.busybox]}, "no flag"),
        ({"engine_arguments": ["--env"]}, "no flag"),
        ({"engine_arguments": ["--init"], "env": {"A": "1\n2"}}, "line break"),
        ({"command": ["/absent"]}, "/absent"),
    ]:
        said = run.error("create", **run.workload(**settings))
        assert reason in said
        assert engine.containers() == []


@on("podman")
def test_podman_takes_no_settings_from_a_checkout(engine_user):
    user, engine = engine_user, engine_user.engine
    image = engine.publish(engine.busybox, f"{engine.registry}/settings:1")
    (user.workspace / ".git").mkdir()
    inside, outside = user.write("auth.json", "{}"), user.write(user.home / "auth.json", "{}")
    assert Driver(user, REGISTRY_AUTH_FILE=str(outside))("pull", image=image)
    kinds = ("CONF", "CONF_OVERRIDE", "STORAGE_CONF", "REGISTRIES_CONF")
    for name in ("REGISTRY_AUTH_FILE", *(f"CONTAINERS_{kind}" for kind in kinds)):
        for value, why in ((str(inside), "leads into"), ("auth.json", "is not an absolute")):
            assert f"{name} {why}" in Driver(user, **{name: value}).error("pull", image=image)


@on("rootless")
def test_rootless_podman_gives_the_users_files_to_the_remote_user(engine_user):
    run = Driver(engine_user)
    run.create(remote_user="dev", mounts=[bind(engine_user.workspace, "/w")])
    assert run.shell("id -u") == "0\n"
    assert run.shell("touch /w/made; stat -c %U /w/made", user="dev") == "dev\n"
    assert (engine_user.workspace / "made").stat().st_uid == engine_user.uid
    assert len(engine_user.engine.containers()) == 1
    assert 'no user "ghost"' in run.error("create", **run.workload("two", remote_user="ghost"))


@on("docker", "podman")
def test_watch_tells_of_a_container_that_ends_by_itself(engine_user):
    run = Driver(engine_user)
    script = "until test -e /end; do sleep 0.1; done; exit ${#LINES}"
    run.create(command=["sh", "-c", script], env={"LINES": "1\n2"})
    watching = run.start("watch")
    assert watching.stderr.readline() == "\n"
    run.start("exec", name="one", argv=["touch", "/end"])
    while run("inspect", name="one")["state"] == "running":
        assert watching.stderr.readline() == "one\n"
    wait_until(lambda: run("inspect", name="one")["detail"] == "it exited with status 3")
    watching.send_signal(signal.SIGINT)
    assert watching.wait(20) == 0


def test_an_images_labels_do_not_make_a_container_a_workload(docker_user):
    engine, run = docker_user.engine, Driver(docker_user)
    made = run.create(engine_arguments=["--name=chosen"])
    engine.cli("commit", made["id"], "localhost/copy:1")
    engine.cli("create", "--name=one", "localhost/copy:1")
    assert run("list") == [made] and run("inspect", name="one") == made
    engine.cli("rm", "--force", "chosen")
    assert run("inspect", name="one") is None


@on("podman")
def test_a_mount_that_podmans_docker_api_would_misread_is_refused(engine_user):
    engine = engine_user.engine
    assert engine.compose
    odd = engine_user.write("a,b/file").parent
    model = {
        "services": {"app": {"volumes": [{"type": "bind", "source": str(odd), "target": "/w"}]}}
    }
    run = Driver(engine_user, DOCKER_HOST=engine.api)
    for settings in ({"mounts": [bind(odd, "/w")]}, {"model": model, "main": "app"}):
        assert "would misread" in run.error("create", runtime="docker", **run.workload(**settings))
    run.create(runtime="docker", mounts=[bind(odd.parent, "/w")])


COMPOSE = """
services:
  app:
    build: absent
    depends_on: [db]
    environment: {PRICE: $$5, UNSET: }
    volumes: [./replaced:/w]
    secrets: [key]
  db:
    build:
      context: .
      dockerfile_inline: "FROM localhost/busybox:1\\nRUN touch /built"
    command: [sh, -c, "trap 'exit 0' TERM; cp /built /data; sleep 600 & wait"]
    volumes: [data:/data, shared:/shared]
  rare:
    image: absent
    profiles: [rare]
    volumes: [./absent:/absent]
volumes: {data: , shared: {name: shared}}
secrets: {key: {environment: ODH_SECRET_0}}
"""


def test_a_compose_workload_from_its_files_to_its_removal(engine_user):
    engine, run = engine_user.engine, Driver(engine_user, UNSET="host's", COMPOSE_PROFILES="rare")
    assert engine.compose
    network = "    network_mode: none\n" if engine.kind == "rootless" else ""
    text = COMPOSE.replace("    build:", f"{network}    build:")
    file = engine_user.write("compose.yaml", text)
    model = run("resolve", name="one", folder=str(file.parent), files=[str(file)])
    file.unlink()
    engine_user.write("Dockerfile", "not the approved one")
    services = dict(model=model, main="app", secrets={"ODH_SECRET_0": "hush"}, remote_user="dev")
    assert "replaced" in run.error("create", **run.workload(**services))
    made = run.create(**services, mounts=[bind(engine_user.workspace, "/w")])
    assert run("list") == [made] and len(engine.containers()) == 2
    assert run.shell("echo $PRICE ${UNSET-unset} $(cat /run/secrets/key)") == "$5 unset hush\n"
    if engine.kind == "rootless":
        assert run.shell("stat -c %U /w; id -u") == "dev\n0\n"
    wait_until(lambda: "built" in engine.cli("exec", "one-db-1", "ls", "/data"))
    run("stop", name="one")
    assert engine.cli("ps", "--quiet") == ""
    run("remove", name="one")
    assert engine.containers() == [] and "one_default" not in engine.cli("network", "ls")
    assert "one_data" in engine.cli("volume", "ls")
    run("remove", name="one", with_data=True)
    assert engine.cli("volume", "ls", "--quiet") == "shared"
    engine.cli("volume", "rm", "shared")
