"""A node's engine as a runtime. The node has none of the client's files."""

import os

import pytest
from engines import KINDS
from environments import ok, report
from harness import need
from runtime_driver import WAITING, Driver, bind


def copy(source, target="/tools"):
    return {"type": "copy", "source": str(source), "target": target}


@pytest.fixture
def tools(docker_user):
    docker_user.write("it's $here/same", "same\n")
    return docker_user.write("it's $here/greet", "#!/bin/sh\necho one\n").parent


@pytest.mark.parametrize("kind", KINDS)
def test_it_builds_and_runs_there(docker_user, nodes, tools, kind):
    user, node = docker_user, nodes(kind)
    driver = Driver(user, NODE=node.add_for(user))
    assert report(user, "node", "list")["nodes"][0]["engine"] == node.name
    seen = user.call(["ssh", "far", f"ls -d / {user.home} {user.prefix}"])
    assert seen.stdout.endswith("/\n") and seen.stderr.count("No such file") == 2

    context = user.write("context/file", "from the client\n").parent
    dockerfile = f"FROM {node.busybox}\nCOPY file /file\n"
    driver("build", tag="localhost/built:1", context=str(context), dockerfile=dockerfile)
    driver.create(image="localhost/built:1", mounts=[copy(tools)])
    assert len(node.containers()) == 1 and user.engine.containers() == []
    script = "cat /file; /tools/greet"
    assert driver.shell(script, user="dev") == "from the client\none\n"
    assert "Read-only" in driver.shell("touch /tools/new 2>&1 || true")

    node.cut()
    assert "the node far is unreachable: " in driver.error("inspect", name="one")
    node.mend()
    assert driver.shell("/tools/greet") == "one\n"

    driver("remove", name="one", with_data=True)
    (folder,) = user.home.glob(".local/state/opendevhub/nodes/*")
    there = node.home / ".local/share/opendevhub/nodes" / folder.name
    assert there.exists()
    ok(user, "node", "remove", "far")
    assert not there.exists()


def test_dockers_client_will_do_for_podman(docker_user, nodes, tools):
    user = docker_user
    nodes("podman").add_for(user)
    for program in ("docker", "env", "nsenter"):
        (user.home / ".ssh/bin" / program).symlink_to(need(program))
    driver = Driver(user, NODE="far", PATH=str(user.home / ".ssh/bin"))
    assert driver("select")["name"] == "docker"
    driver.create(mounts=[copy(tools)])
    assert driver.shell("/tools/greet") == "one\n"


def test_a_file_is_sent_once_and_an_unused_copy_goes(docker_user, node, tools):
    driver = Driver(docker_user, NODE=node.add_for(docker_user))

    def create(name, text):
        (tools / "greet").write_text(text)
        driver.create(name, mounts=[copy(tools)])
        return node.inspect(name)["Mounts"][0]["Source"]

    used, unused = create("one", "1"), create("two", "2")
    assert driver.shell("cat /tools/greet") + driver.shell("cat /tools/greet", "two") == "12"
    assert os.path.samefile(f"{used}/same", f"{unused}/same")
    driver("remove", name="two")
    for path in (used, unused):
        os.utime(path, (0, 0))
    files = os.path.join(create("three", "3"), "../../files")
    assert os.path.exists(used) and not os.path.exists(unused) and len(os.listdir(files)) == 3


def test_a_cut_ends_a_command_as_unreachable(docker_user, node):
    driver = Driver(docker_user, NODE=node.add_for(docker_user))
    driver.create()
    command = driver.start("exec", name="one", argv=["sh", "-c", "echo started; sleep 60"])
    assert command.stdout.readline() == "started\n"
    node.cut()
    assert "unreachable" in command.communicate(timeout=60)[1] and command.returncode == 1


def test_no_path_of_the_client_is_mounted_from_the_nodes_disk(docker_user, node, tools):
    assert docker_user.engine.compose
    driver = Driver(docker_user, NODE=node.add_for(docker_user))

    def services(mount, **more):
        side = {"image": node.busybox, "command": WAITING, "volumes": [mount]}
        model = {"services": {"main": {}, "side": side}} | more
        return driver.workload(model=model, main="main", mounts=[copy(tools)])

    copied = copy(str(tools).replace("$", "$$"))
    device = {"type": "none", "o": "bind", "device": "/etc"}
    options = [f"volume-opt={key}={value}" for key, value in device.items()]
    for workload in (
        driver.workload(mounts=[{"type": "volume", "target": "/x", "options": options}]),
        services(copied, volumes={"data": {"driver_opts": device}}),
        driver.workload(mounts=[bind("/etc", "/x")]),
        services({"type": "bind", "source": "/etc", "target": "/x"}),
        services(copied, secrets={"key": {"file": "/etc"}}),
    ):
        assert "/etc is on this machine" in driver.error("create", **workload)
    assert node.containers() == []
    driver("create", **services(copied))
    assert [node.cli("exec", it, "/tools/greet") for it in node.containers()] == ["one", "one"]
    driver("remove", name="one", with_data=True)
