"""The one machine of the test cluster: its daemons, and what their administrator can do."""

import http.client
import json
import os
import signal
import ssl
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import cluster_keeper
from cluster_settings import API_ADDRESS, CNI_PLUGINS, COMMANDS, TOKENS, write_settings
from harness import BUILD, PATH, ROOT, missing, need, wait_until
from lab import children_of, network_of

PROGRAMS = BUILD / "peers/kubernetes/bin"


def require_programs() -> None:
    if os.geteuid() != 0:
        missing("root, which starting a cluster takes,")
    for path in (PROGRAMS / "kubelet", Path(CNI_PLUGINS, "bridge")):
        if not path.exists():
            missing(path)
    need("containerd")


class ClusterNode:
    """Its namespaces exist from the start, and hold none of the client's files."""

    def __init__(self) -> None:
        require_programs()
        self.daemons: dict[str, subprocess.Popen] = {}
        self.root = Path(tempfile.mkdtemp(prefix="odh-cluster-")).resolve()
        self.root.chmod(0o755)
        hidden = [BUILD, ROOT, tempfile.gettempdir(), "/home", "/root"]
        self.keeper = subprocess.Popen(
            [sys.executable, "-B", cluster_keeper.__file__, self.root, PROGRAMS.parent, *hidden],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.keeper.stdout and (line := self.keeper.stdout.readline()), "no namespaces"
        self.pid = int(line)

    def close(self) -> None:
        self.keeper.communicate()
        for daemon in self.daemons.values():
            daemon.wait()
        assert self.keeper.returncode == 0, "the cluster could not be removed"

    def inside(self, argv: list) -> list[str]:
        """The command line that runs `argv` as the node's root, in a child process."""
        enter = ["nsenter", f"--target={self.pid}", "--user", "--net", "--mount", "--pid", "--uts"]
        variables = [f"PATH={self.root}/programs/bin:{PATH}", f"HOME={self.root}"]
        return [*enter, "env", "-i", f"--chdir={self.root}", *variables, *map(str, argv)]

    def run(self, *argv: object, input: str = "") -> str:
        done = subprocess.run(
            self.inside(list(argv)), input=input, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, f"{argv}: {done.stdout}{done.stderr}"
        return done.stdout.strip()

    def start(self, name: str) -> None:
        with open(self.root / f"{name}.log", "a") as log:
            argv = self.inside([name, *COMMANDS[name].split()])
            self.daemons[name] = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def boot(self) -> None:
        write_settings(self.root)
        self.tls = ssl.create_default_context(cafile=self.root / "cert.pem")
        self.start("etcd")
        self.start("containerd")
        self.start_api()
        for name in ("kube-controller-manager", "kube-scheduler", "kubelet"):
            self.start(name)

    def wait(self, condition, seconds: int = 120):
        """As wait_until, but a daemon that has ended is reported at once."""

        def holds():
            for name, daemon in self.daemons.items():
                assert daemon.poll() is None, (self.root / f"{name}.log").read_text()[-3000:]
            return condition()

        return wait_until(holds, seconds, pause=0.1)

    def request(self, method: str, path: str, body: object = None) -> tuple[int, bytes]:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {TOKENS['admin']}", "Content-Type": kind}
        connection = http.client.HTTPSConnection(API_ADDRESS, 6443, timeout=60, context=self.tls)
        with network_of(self.pid), closing(connection):
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def api(self, method: str, path: str, body: object = None):
        """The administrator's request, which must succeed. Far cheaper than kubectl."""
        status, reply = self.request(method, path, body)
        assert status < 300, f"{method} {path}: {reply.decode()}"
        return json.loads(reply)

    def start_api(self) -> None:
        """Starts the API server, unless it runs, and waits until it is ready."""

        def is_ready() -> bool:
            with suppress(OSError):
                return self.request("GET", "/readyz")[0] == 200
            return False

        if "kube-apiserver" not in self.daemons:
            self.start("kube-apiserver")
            self.wait(is_ready)

    def stop_api(self) -> None:
        """Kills the API server. Pods run on."""
        daemon = self.daemons.pop("kube-apiserver")
        os.kill(children_of(daemon.pid)[0], signal.SIGKILL)
        daemon.wait()
