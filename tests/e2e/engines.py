"""Real container engines, each in a namespace of its own, and users of odh who have one."""

import base64
import json
import os
import resource
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from harness import BUILD, ENGINE_ADDRESSES, PATH, User, missing, need, wait_until
from images import BUSYBOX, FOR_OPENCODE, GLIBC, SETTINGS, make_archive
from lab import UID, Lab

KINDS = ["docker", "podman", "rootless"]
LOGIN = ("tester", "open sesame")
# The registry reads only bcrypt.
HTPASSWD = "tester:$2y$04$qR8qLGa9kMj47GagAnAOEOojlAkI6t0LVCL/68TIphO/omonNnG.e"


def client_plugin(name: str) -> Path:
    folders = ["/usr/libexec/docker/cli-plugins", "/usr/local/lib/docker/cli-plugins"]
    places = [Path(folder, name) for folder in (BUILD / "peers/compose/bin", *folders)]
    return next(filter(Path.exists, places), None) or missing(name)


class Engine(Lab):
    """The only engine in its namespace, so "auto" chooses it. Use it in a `with` statement."""

    def __init__(self, kind: str) -> None:
        if os.geteuid() != 0:
            missing("root, which starting a container engine takes,")
        self.kind, self.name = kind, "docker" if kind == "docker" else "podman"
        self.uid = UID if kind == "rootless" else None
        for program in ("dockerd" if kind == "docker" else "newuidmap", "runc", "iptables"):
            need(program)
        self.program = need(self.name)
        self.daemons: list[subprocess.Popen] = []
        super().__init__()
        self.home = self.folder("home")
        # What a client needs to reach this engine.
        self.env = {"PATH": f"{self.folder('bin')}:{PATH}"}

    def __enter__(self) -> "Engine":
        try:
            self.start_docker() if self.kind == "docker" else self.set_up_podman()
            self.load(BUSYBOX)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.clear()
            for daemon in self.daemons:
                daemon.terminate()
                daemon.wait(30)
        finally:
            self.close()

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(0o755)
        os.chown(path, self.uid or 0, self.uid or 0)
        return path

    def file(self, name: str, text: str) -> str:
        (self.root / name).write_text(text)
        (self.root / name).chmod(0o644)
        return str(self.root / name)

    def daemon(self, argv: list, address: str | tuple[str, int], uid: int | None = None) -> None:
        """Starts a server, and waits until it listens."""
        log = self.root / f"daemon-{len(self.daemons)}.log"
        with open(log, "w") as out:
            env = self.env | {"HOME": str(self.home)}
            process = subprocess.Popen(
                self.inside(argv, uid), env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out
            )
        self.daemons.append(process)

        def listens() -> bool:
            assert process.poll() is None, log.read_text()
            family = socket.AF_UNIX if isinstance(address, str) else socket.AF_INET
            with self.network(), socket.socket(family) as probe:
                return probe.connect_ex(address) == 0

        wait_until(listens, 60)

    def start_docker(self) -> None:
        self.socket = str(self.root / "docker.sock")
        self.env["DOCKER_HOST"] = f"unix://{self.socket}"
        settings = {
            "hosts": [self.env["DOCKER_HOST"], "unix:///run/docker.sock"],
            "group": "tester",
            "data-root": str(self.root / "data"),
            "shutdown-timeout": 1,
        }
        config = self.file("daemon.json", json.dumps(settings))
        self.daemon(["dockerd", "--config-file", config], self.socket)
        self.dockerd = self.daemons[-1]

    @contextmanager
    def docker_down(self) -> Iterator[None]:
        """Stops the daemon, and starts it again afterwards."""
        self.dockerd.terminate()
        self.dockerd.wait(120)
        try:
            yield
        finally:
            self.start_docker()
            self.cli("info")

    def set_up_podman(self) -> None:
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        # slirp4netns needs /dev/net/tun, which not every machine lets an ordinary user open.
        network = 'netns = "host"' if self.uid else ""
        self.env |= {
            "CONTAINERS_CONF": self.file(
                "containers.conf",
                f'[containers]\ndefault_ulimits = ["nofile={files}:{files}", "nproc=4096:4096"]\n'
                f'{network}\n[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\n'
                'events_logger = "file"\n',
            ),
            "CONTAINERS_STORAGE_CONF": self.file(
                "storage.conf",
                f'[storage]\ndriver = "overlay"\ngraphroot = "{self.folder("data")}"\n'
                f'rootless_storage_path = "{self.root}/data"\nrunroot = "{self.folder("state")}"\n',
            ),
            "CONTAINERS_REGISTRIES_CONF": self.file(
                "registries.conf",
                "".join(
                    f'[[registry]]\nlocation = "localhost:{port}"\ninsecure = true\n'
                    for port in (5000, 5001)
                ),
            ),
        }
        if self.uid:
            self.env["XDG_RUNTIME_DIR"] = str(self.folder("run"))

    def run(self, argv: list, check: bool = True, **options) -> subprocess.CompletedProcess:
        """Runs a program in the namespace, as the engine's user."""
        env = self.env | {"HOME": str(self.home)} | options.pop("env", {})
        argv = self.inside(argv, self.uid, options.pop("cwd", "/"))
        done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=120, **options)
        assert not check or done.returncode == 0, f"{argv}: {done.stdout}{done.stderr}"
        return done

    def cli(self, *args: object, **options) -> str:
        """The output of `docker ARGS` or `podman ARGS`, which must succeed."""
        return self.run([self.program, *args], **options).stdout.strip()

    def inspect(self, name: str) -> dict:
        return json.loads(self.cli("inspect", name))[0]

    def containers(self) -> list[str]:
        return self.cli("ps", "--all", "--quiet", "--no-trunc").split()

    def clear(self) -> None:
        """Removes every container."""
        if found := self.containers():
            at_once = ["--time=0"] if self.name == "podman" else []
            self.cli("rm", "--force", "--volumes", *at_once, *found, check=False)

    def load(self, image: str) -> str:
        changes = [f"--change={setting}" for setting in SETTINGS]
        self.cli("import", *changes, make_archive(image, self.root), image)
        return image

    busybox = BUSYBOX

    @cached_property
    def glibc(self) -> str:
        return self.load(GLIBC)

    @cached_property
    def for_opencode(self) -> str:
        return self.load(FOR_OPENCODE)

    def derive(self, tag: str, *lines: str, base: str = BUSYBOX) -> str:
        """Builds an image from Dockerfile lines."""
        self.cli("build", "-t", tag, "-", input="\n".join([f"FROM {base}", *lines, ""]))
        return tag

    def start_registry(self, port: int, **settings: object) -> str:
        storage = {"filesystem": {"rootdirectory": str(self.root / f"registry-{port}")}}
        settings |= {"version": "0.1", "storage": storage, "http": {"addr": f"127.0.0.1:{port}"}}
        config = self.file(f"registry-{port}.yml", json.dumps(settings))
        self.daemon([need("docker-registry"), "serve", config], ("127.0.0.1", port))
        return f"localhost:{port}"

    @cached_property
    def registry(self) -> str:
        return self.start_registry(5000)

    @cached_property
    def private_registry(self) -> str:
        """One that wants LOGIN."""
        path = self.file("htpasswd", HTPASSWD)
        return self.start_registry(5001, auth={"htpasswd": {"realm": "tests", "path": path}})

    def log_in(self, home: Path) -> None:
        """Leaves what `docker login` would. Podman reads it too."""
        auth = base64.b64encode(":".join(LOGIN).encode()).decode()
        (home / ".docker").mkdir(exist_ok=True)
        config = {"auths": {self.private_registry: {"auth": auth}}}
        (home / ".docker/config.json").write_text(json.dumps(config))

    def publish(self, image: str, reference: str) -> str:
        """Puts a local image in one of the registries, and leaves no local tag for it."""
        if reference.startswith("localhost:5001/"):
            self.log_in(self.home)
        self.cli("tag", image, reference)
        self.cli("push", reference)
        self.cli("rmi", reference)
        return reference

    @cached_property
    def compose(self) -> str:
        """Puts Compose on the PATH of the engine's users."""
        path = self.root / "bin/docker-compose"
        path.write_bytes(client_plugin("docker-compose").read_bytes())
        path.chmod(0o755)
        return str(path)

    @cached_property
    def reference_cli(self) -> list[str]:
        """A copy, since the checkout may be closed to the engine's users."""
        package = BUILD / "peers/node_modules/@devcontainers/cli"
        copy = self.root / "devcontainer-cli"
        shutil.copytree(package if package.exists() else missing("devcontainer"), copy)
        return [need("node"), str(copy / "devcontainer.js")]

    @cached_property
    def api(self) -> str:
        """A DOCKER_HOST for this engine."""
        if self.name == "docker":
            return self.env["DOCKER_HOST"]
        path = str(self.home / "api.sock")
        self.daemon(["podman", "system", "service", "--time=0", f"unix://{path}"], path, self.uid)
        return f"unix://{path}"


class EngineUser(User):
    """Someone whose programs all start in the engine's namespace."""

    def __init__(self, root: Path, prefix: Path, engine: Engine, ordinary: bool = False) -> None:
        assert not ordinary or engine.kind != "podman", "rootful Podman is root's"
        super().__init__(root, prefix, UID if ordinary else engine.uid)
        self.engine = engine
        self.env = {k: v for k, v in self.env.items() if k not in ENGINE_ADDRESSES} | engine.env
        self.write(
            self.home / ".gitconfig",
            "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n",
        )

    def start(self, argv, env=None, **options):
        argv = self.engine.inside(argv, self.uid, options.pop("cwd", self.workspace))
        return super().start(argv, env, user=None, group=None, extra_groups=None, **options)

    def devcontainer(self, *args, **options):
        """Runs the reference CLI on this engine."""
        env = {"DOCKER_HOST": self.engine.api} | options.pop("env", {})
        if args[0] in ("up", "build", "exec", "read-configuration", "run-user-commands"):
            paths = ["--docker-path", self.engine.program]
            args = (args[0], *paths, "--docker-compose-path", self.engine.compose, *args[1:])
        return self.call([*self.engine.reference_cli, *args], env=env, **options)
