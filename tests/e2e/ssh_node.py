"""Another machine: a real sshd and engine, in namespaces where the client's files do not exist."""

import http.server
import itertools
import os
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from engines import Engine
from harness import BUILD, ROOT, need
from lab import UID, children_of

NUMBERS = itertools.count(1)
SSH_PORT = ["-p", "tcp", "--dport", "22"]


class SshNode(Engine):
    """Joined by a cable of its own to the namespace of `client`. Use it in a `with` statement."""

    destination = "far"

    def __init__(self, kind: str, client: Engine) -> None:
        self.ssh, self.sshd = need("ssh"), need("sshd")
        self.client, self.number = client, next(NUMBERS)
        self.address = f"10.213.{self.number}.2"
        self.account = "root" if kind == "podman" else "tester"
        self.models: list[http.server.HTTPServer] = []
        super().__init__(kind)

    def __enter__(self) -> "SshNode":
        try:
            self.hide_the_client()
            self.lay_cable()
            self.start_docker() if self.kind == "docker" else self.set_up_podman()
            self.start_sshd()
            self.load(self.busybox)
        except BaseException:
            self.close()
            raise
        return self

    def close(self) -> None:
        # The keeper cannot remove its folder while that is a mount point.
        subprocess.run(self.inside(["umount", "-n", "--lazy", tempfile.gettempdir()]))
        super().close()

    def as_root(self, script: str, *args: object) -> None:
        subprocess.run(self.inside(["sh", "-ec", script, "sh", *args]), check=True)

    def hide_the_client(self) -> None:
        self.as_root(
            """own=$1; shift; mount -n --make-rprivate /
            mkdir /run/own; mount -n --bind "$own" /run/own
            for folder; do [ ! -d "$folder" ] || mount -n -t tmpfs tmpfs "$folder"; done
            mkdir -p "$own"; mount -n --bind /run/own "$own"; umount -n /run/own
            mount -n --make-rshared /""",
            self.root,
            BUILD,
            ROOT,
            tempfile.gettempdir(),
        )

    def lay_cable(self) -> None:
        near = f"node{self.number}"
        self.as_root(
            f"""ip link add cable type veth peer name {near} netns {self.client.keeper.pid}
            ip address add {self.address}/24 dev cable; ip link set cable up"""
        )
        script = f"ip address add 10.213.{self.number}.1/24 dev {near}; ip link set {near} up"
        subprocess.run(self.client.inside(["sh", "-ec", script]), check=True)

    def start_sshd(self) -> None:
        for name in ("host-key", "user-key"):
            keygen = [need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", self.root / name]
            subprocess.run(keygen, check=True)
        (self.root / "user-key.pub").chmod(0o644)
        uid = 0 if self.account == "root" else UID
        os.chown(self.home, uid, uid)
        # As many people's do, this shell talks before it runs a command, and changes the folder.
        self.shell = self.file("shell", '#!/bin/sh\necho Welcome; cd /\nexec /bin/sh "$@"\n')
        os.chmod(self.shell, 0o755)
        self.as_root(
            """mkdir -m 755 /run/sshd; sed -i "/^$1:/d" /etc/passwd /etc/shadow
            echo "$1:*:::::::" >>/etc/shadow; sed -i "1i $1:*:$2:$2::$3:$4" /etc/passwd""",
            *(self.account, uid, self.home, self.shell),
        )
        variables = " ".join(f"{k}={v}" for k, v in self.env.items() if k != "DOCKER_HOST")
        config = self.file(
            "sshd_config",
            f"ListenAddress {self.address}\nHostKey {self.root}/host-key\nPidFile none\n"
            f"AuthorizedKeysFile {self.root}/user-key.pub\nStrictModes no\nUsePAM no\n"
            f"PasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv {variables}\n",
        )
        self.daemon([self.sshd, "-D", "-e", "-f", config], (self.address, 22))
        self.listener, self.log = (
            self.daemons[-1],
            self.root / f"daemon-{len(self.daemons) - 1}.log",
        )

    def ssh_files(self, home: Path, name: str = destination) -> Path:
        """Gives someone a key, the host's key and a config. Returns a folder for their PATH.

        ssh ignores HOME, so the `ssh` in that folder names the config.
        """
        folder = home / ".ssh"
        (folder / "bin").mkdir(parents=True, exist_ok=True)
        (folder / f"{name}-key").write_text((self.root / "user-key").read_text())
        (folder / f"{name}-key").chmod(0o600)
        with open(folder / "known_hosts", "a") as file:
            file.write(f"{self.address} {(self.root / 'host-key.pub').read_text()}")
        with open(folder / "config", "a") as file:
            file.write(
                f"Host {name}\nHostName {self.address}\nUser {self.account}\nIdentityAgent none\n"
                f"IdentityFile {folder}/{name}-key\nUserKnownHostsFile {folder}/known_hosts\n"
            )
        (folder / "bin/ssh").write_text(f'#!/bin/sh\nexec {self.ssh} -F {folder}/config "$@"\n')
        (folder / "bin/ssh").chmod(0o755)
        return folder / "bin"

    def introduce(self, user, name: str = destination) -> None:
        """Makes `ssh NAME` work for a user of the client. Do it before they start a server."""
        user.env["PATH"] = f"{self.ssh_files(user.home, name)}:{user.env['PATH']}"

    def add_for(self, user, name: str = destination) -> str:
        self.introduce(user, name)
        result = user.odh("node", "add", name)
        assert result.returncode == 0, result.stderr
        return name

    def host(self, hosted) -> None:
        """Gives it the image and the model of a hosted.Hosted. A cut leaves the model in reach."""
        assert self.for_opencode
        if self.kind != "docker":
            self.as_root("ip address replace 172.17.0.1/32 dev lo")
        with self.network():
            model = http.server.ThreadingHTTPServer(
                ("", hosted.model.server_port), hosted.model.RequestHandlerClass
            )
        model.requests = hosted.requests
        threading.Thread(target=model.serve_forever, args=[0.05], daemon=True).start()
        self.models.append(model)

    def connections(self) -> list[int]:
        """The sshd process of each."""
        return children_of(self.listener.pid)

    def logins(self) -> int:
        return self.log.read_text().count("Accepted publickey")

    def cut(self, silently: bool = False) -> None:
        """Resets the connections and refuses new ones, or loses every packet."""
        verdict = ["DROP"] if silently else ["REJECT", "--reject-with", "tcp-reset"]
        self.as_root('iptables -A INPUT "$@"', *SSH_PORT, "-j", *verdict)
        if silently:
            self.as_root("iptables -A OUTPUT -p tcp --sport 22 -j DROP")
        else:
            self.hang_up()

    def hang_up(self) -> None:
        for first in self.connections():
            for pid in [first, *children_of(first)]:
                with suppress(OSError):
                    if Path(f"/proc/{pid}/comm").read_text().startswith("sshd"):
                        os.kill(pid, signal.SIGKILL)

    def mend(self) -> None:
        self.as_root("iptables -F INPUT; iptables -F OUTPUT")

    def reset(self) -> None:
        """Between tests. Images stay."""
        self.mend()
        self.hang_up()
        self.clear()
        self.cli("volume", "prune", "--force", check=False)
        while self.models:
            self.models[-1].shutdown()
            self.models.pop().server_close()
