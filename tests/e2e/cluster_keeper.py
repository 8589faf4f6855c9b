"""The namespaces of the test cluster, in which a kubelet cannot touch the machine.

Run as a program, this is their keeper. It waits for any other cluster to end, makes them, and
prints the id of their first process. When its stdin closes, even because the tests were killed, it
ends all that runs in them, and removes the folder and the cgroups that they made.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from lab import children_of

# Every cluster puts its containers in the same cgroup.
LOCK = "/run/lock/odh-test-cluster.lock"
CGROUPS = Path("/sys/fs/cgroup")
# The kubelet writes to these, and they are the whole machine's.
SYSCTLS = ["/proc/sys/vm", "/proc/sys/kernel"]
NODE_ADDRESS = "10.200.0.1"


def cgroups() -> set[Path]:
    tops = [top.resolve() for top in (CGROUPS / "k8s.io", *CGROUPS.glob("*/k8s.io"))]
    return {Path(folder) for top in tops for folder, _, _ in os.walk(top)}


def mount(*args: object) -> None:
    subprocess.run(["mount", "-n", *map(str, args)], check=True)


def furnish(root: Path, programs: str, hidden: list[str]) -> None:
    assert os.getpid() == 1, "only the keeper starts this"
    # First of all, since root here is still root outside.
    for folder in SYSCTLS:
        mount("--bind", "-o", "ro", folder, folder)
        assert os.statvfs(folder).f_flag & os.ST_RDONLY, f"{folder} is still writable"
    mount("-t", "tmpfs", "tmpfs", "/run")
    for name in ("lib", "log", "programs"):
        (root / name).mkdir()
    mount("--bind", root / "lib", "/var/lib")
    mount("--bind", root / "log", "/var/log")
    mount("--bind", programs, root / "programs")
    os.mkdir("/run/own")
    mount("--rbind", root, "/run/own")
    for folder in filter(os.path.isdir, hidden):
        mount("-t", "tmpfs", "tmpfs", folder)
    root.mkdir(parents=True, exist_ok=True)
    mount("--move", "/run/own", root)
    mount("--make-rshared", "/")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["ip", "address", "add", f"{NODE_ADDRESS}/32", "dev", "lo"], check=True)


def be_first_process(root: str, programs: str, *hidden: str) -> None:
    furnish(Path(root), programs, list(hidden))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("ready", flush=True)
    sys.stdin.read()


def hold_namespaces(arguments: list[str]) -> None:
    once_mapped = ["sh", "-c", 'echo; read -r _ && exec "$@"', "sh"]
    others = ["unshare", "-nmpuf", "--mount-proc", "--kill-child"]
    first = [sys.executable, "-B", __file__, "--first", *arguments]
    argv, pipe = ["unshare", "--user", *once_mapped, *others, *first], subprocess.PIPE
    # Leaving this block closes the first process's stdin. Its end is the end of all the others.
    with subprocess.Popen(argv, stdin=pipe, stdout=pipe, text=True, cwd="/") as unshare:
        assert unshare.stdin and unshare.stdout and unshare.stdout.readline()
        for name in ("uid_map", "gid_map"):
            Path(f"/proc/{unshare.pid}/{name}").write_text("0 0 65536")
        print(file=unshare.stdin, flush=True)
        assert unshare.stdout.readline() == "ready\n"
        print(*children_of(unshare.pid), flush=True)
        sys.stdin.read()


def keep(arguments: list[str]) -> None:
    os.umask(0o022)
    with open(LOCK, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = cgroups()
        try:
            hold_namespaces(arguments)
        finally:
            shutil.rmtree(arguments[0])
            for folder in sorted(cgroups() - before, reverse=True):
                folder.rmdir()


if __name__ == "__main__":
    be_first_process(*sys.argv[2:]) if sys.argv[1] == "--first" else keep(sys.argv[1:])
