"""A network and mount namespace in which container engines cannot touch the machine's own.

Run as a program, this is the namespace's keeper. When its stdin closes, even because the tests were
killed, it ends what was started in the namespace and removes the folder.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

# The ordinary user, who exists only in the namespace.
UID = 54321
ACCOUNT = {
    "passwd": f"tester:x:{UID}:{UID}::/nonexistent:/bin/sh",
    "group": f"tester:x:{UID}:",
    "subuid": "tester:3000000:65536",
    "subgid": "tester:3000000:65536",
}
# Where engines keep sockets, locks and state, whatever they are told.
EMPTIED = ["/run", "/dev/shm"]
COPIED_ON_WRITE = ["/etc", "/var/lib"]
CLONE_FS = 0x200


def join(namespace: str) -> None:
    """Moves this thread."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open(namespace) as file:
        if libc.unshare(CLONE_FS) or libc.setns(file.fileno(), 0):
            raise OSError(ctypes.get_errno(), f"cannot join {namespace}")


@contextmanager
def network_of(pid: int) -> Iterator[None]:
    with open("/proc/thread-self/ns/net") as before:
        join(f"/proc/{pid}/ns/net")
        try:
            yield
        finally:
            join(f"/proc/self/fd/{before.fileno()}")


def children_of(parent: int) -> list[int]:
    found = subprocess.run(["ps", "-o", "pid=", "--ppid", str(parent)], capture_output=True)
    return [int(pid) for pid in found.stdout.split()]


class Lab:
    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="odh-lab-")).resolve()
        self.root.chmod(0o755)
        self.keeper = subprocess.Popen(
            ["unshare", "--net", "--mount", sys.executable, "-B", __file__, self.root],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.keeper.stdout and self.keeper.stdout.readline(), "no namespace could be made"
        self.spaces = f"/proc/{self.keeper.pid}/ns"

    def inside(self, argv: list, uid: int | None = None, cwd: Path | str = "/") -> list[str]:
        """The command line that becomes `argv` in the namespace, with the same process id."""
        enter = ["nsenter", f"--net={self.spaces}/net", f"--mount={self.spaces}/mnt"]
        become = [] if uid is None else [f"--setuid={uid}", f"--setgid={uid}"]
        return [*enter, *become, "env", f"--chdir={cwd}", *map(str, argv)]

    def network(self, of: int | None = None) -> AbstractContextManager[None]:
        """Sockets that this thread opens meanwhile are in the namespace, and stay there.

        `of` is a process in one of its containers, whose network to use instead.
        """
        return network_of(of or self.keeper.pid)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Meanwhile, all that this thread starts is inside at no cost, as a benchmark needs."""
        folder = os.getcwd()
        with open("/proc/thread-self/ns/mnt") as before, self.network():
            join(f"{self.spaces}/mnt")
            try:
                os.chdir(folder)
                yield
            finally:
                join(f"/proc/self/fd/{before.fileno()}")
                os.chdir(folder)

    def close(self) -> None:
        self.keeper.communicate()


def furnish(root: Path) -> None:
    def mount(kind: str, options: str, target: str) -> None:
        subprocess.run(["mount", "-n", "-t", kind, "-o", options, kind, target], check=True)

    for folder in EMPTIED:
        mount("tmpfs", f"mode={os.stat(folder).st_mode & 0o7777:o}", folder)
    for folder in COPIED_ON_WRITE:
        upper, work = (Path(f"/run/lab{folder}") / name for name in ("upper", "work"))
        upper.mkdir(parents=True)
        work.mkdir()
        mount("overlay", f"lowerdir={folder},upperdir={upper},workdir={work}", folder)
    for name, line in ACCOUNT.items():
        with open(f"/etc/{name}", "a") as file:
            print(line, file=file)
    Path("/etc/hosts").write_text("127.0.0.1 localhost\n")
    Path("/etc/resolv.conf").unlink(missing_ok=True)
    Path("/etc/resolv.conf").write_text("nameserver 127.0.0.1\n")
    subprocess.run(["mount", "-n", "--make-rshared", "/"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def inhabitants() -> set[int]:
    """The other processes of this network namespace, and their descendants in containers."""
    own, found, parents = os.readlink("/proc/self/ns/net"), set(), {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            pid = int(entry.name)
            if os.readlink(entry / "ns/net") == own and pid != os.getpid():
                found.add(pid)
            parents[pid] = int((entry / "stat").read_text().rpartition(")")[2].split()[1])
    while children := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def keep(root: Path) -> None:
    for kind in ("net", "mnt"):
        outside = os.readlink(f"/proc/{os.getppid()}/ns/{kind}")
        assert os.readlink(f"/proc/self/ns/{kind}") != outside, "only Lab starts this"
    try:
        os.umask(0o022)
        furnish(root)
        print("ready", flush=True)
        sys.stdin.read()
    finally:
        while left := inhabitants():
            for pid in left:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.02)
        points = [line.split()[1] for line in Path("/proc/self/mounts").read_text().splitlines()]
        for point in reversed(points):
            if point.startswith(f"{root}/"):
                subprocess.run(["umount", "-n", "--lazy", point], capture_output=True)
        shutil.rmtree(root)


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
