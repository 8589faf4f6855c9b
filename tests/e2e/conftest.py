"""Fixtures for the end-to-end tests, which drive the built programs."""

import shutil
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from author import Author, install_odh
from box import VARIANTS, Box
from cluster import Cluster
from engines import KINDS, Engine, EngineUser
from harness import BUILD, User, need
from opencode import Agent
from ssh_node import SshNode
from wrappers import WrapperUser


@pytest.fixture
def scratch():
    path = Path(tempfile.mkdtemp(prefix="odh-e2e-")).resolve()
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def user(scratch):
    """Someone with an empty home folder and one project, and no server running."""
    someone = User(scratch)
    yield someone
    someone.close()


@pytest.fixture(scope="session")
def prefix():
    """A copy of the built programs that an ordinary user can reach."""
    path = Path(tempfile.mkdtemp(prefix="odh-prefix-")).resolve()
    path.chmod(0o755)
    for folder in ("bin", "lib", "libexec", "share", "drivers"):
        if (BUILD / folder).exists():
            shutil.copytree(BUILD / folder, path / folder, symlinks=True)
    yield path
    shutil.rmtree(path)


@pytest.fixture(scope="session")
def moved_install(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    return install_odh(folder / "first").rename(folder / "moved here")


@pytest.fixture
def author(scratch, moved_install):
    """Someone with nothing of odh but an install, which has been moved since it was made."""
    need("pkg-config")
    someone = Author(scratch, moved_install)
    yield someone
    someone.close()


def make_box(scratch, prefix, variant):
    if VARIANTS[variant][0] == "bubblewrap":
        need("bwrap")
    someone = Box(scratch, prefix, variant)
    yield someone
    someone.close()


@pytest.fixture(params=VARIANTS)
def box(request, scratch, prefix):
    """Each way to build a sandbox in turn."""
    yield from make_box(scratch, prefix, request.param)


@pytest.fixture
def native(scratch, prefix):
    """For what does not depend on how the sandbox is built."""
    yield from make_box(scratch, prefix, "native")


@pytest.fixture
def wrapper(request, scratch, prefix):
    """The user of the external backend that the test names as this fixture's parameter."""
    someone = WrapperUser(scratch, prefix, request.param)
    yield someone
    someone.close()


@pytest.fixture(params=[1, 2], ids=["v1", "v2"])
def opencode(request, scratch, prefix):
    """The user of each major version of OpenCode in turn, with odh's plugin and no server."""
    someone = Agent(scratch, prefix, request.param)
    yield someone
    someone.close()


@pytest.fixture(scope="session")
def engines():
    """Gives the engine of a kind, which is started when it is first asked for."""
    with ExitStack() as running:
        yield cache(lambda kind: running.enter_context(Engine(kind)))


@pytest.fixture(params=KINDS)
def engine(request, engines):
    """Each engine in turn, or those that the test names as this fixture's parameter."""
    return engines(request.param)


def make_engine_user(scratch, prefix, engine, ordinary=False):
    someone = EngineUser(scratch, prefix, engine, ordinary)
    yield someone
    someone.close()
    engine.clear()


@pytest.fixture
def engine_user(scratch, prefix, engine):
    """The user of `engine`. All containers are removed after the test; images stay."""
    yield from make_engine_user(scratch, prefix, engine)


@pytest.fixture
def docker_user(scratch, prefix, engines):
    """For what does not depend on the engine: an ordinary user who may use Docker."""
    yield from make_engine_user(scratch, prefix, engines("docker"), ordinary=True)


@pytest.fixture(scope="session")
def running_nodes(engines):
    with ExitStack() as running:
        yield cache(lambda kind: running.enter_context(SshNode(kind, engines("docker"))))


@pytest.fixture
def nodes(running_nodes):
    """Gives another machine with an engine of a kind, which `docker_user` can reach."""
    used = set()
    yield lambda kind: used.add(running_nodes(kind)) or running_nodes(kind)
    for it in used:
        it.reset()


@pytest.fixture
def node(nodes):
    return nodes("docker")


@pytest.fixture(scope="module")
def running_cluster(engines):
    """A machine has room for only one, so it ends with the file of tests."""
    with Cluster(engines("docker")) as running:
        yield running


@pytest.fixture
def cluster(running_cluster):
    """A Kubernetes cluster with a new namespace, which is removed after the test. Images stay."""
    running_cluster.namespace = running_cluster.add_namespace()
    yield running_cluster
    running_cluster.reset()


@pytest.fixture
def cluster_user(cluster, docker_user):
    """A `docker_user` with kubectl, and a kubeconfig for the restricted account."""
    cluster.introduce(docker_user)
    return docker_user
