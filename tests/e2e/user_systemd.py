"""A real `systemd --user` for an engines.EngineUser, in namespaces and a cgroup of its own."""

import copy
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness import User, missing, need, wait_until

# Its /run is its own, or the engine would take the namespace for one that systemd manages.
ENTER = """
mount -n -t cgroup2 none /sys/fs/cgroup
mount -n -t tmpfs none /run
mkdir -p /run/systemd/system
exec setpriv --reuid "$1" --regid "$1" --clear-groups "$2" --user
"""


def own_cgroup():
    mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
    top = next((it[1] for it in mounts if it[2] == "cgroup2"), None)
    own = Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip()
    if not top or not os.access(Path(top, own), os.W_OK):
        missing("a writable cgroup2 hierarchy")
    return Path(top, own)


def systemctl(user, *args, **options):
    return user.call(["systemctl", "--user", *args], **options)


@contextmanager
def session(user):
    """A login: the manager starts what is enabled, and has none of the user's shell variables."""
    need("systemctl")
    program = next(Path("/").glob("lib/systemd/systemd"), None) or missing("systemd")
    group = Path(tempfile.mkdtemp(prefix="odh-systemd-", dir=own_cgroup()))
    for path in (group, group / "cgroup.procs", group / "cgroup.subtree_control"):
        os.chown(path, user.uid, user.uid)
    runtime = user.root / "run"
    runtime.mkdir(0o700, exist_ok=True)
    user.env["XDG_RUNTIME_DIR"] = str(runtime)
    join = ["sh", "-ec", 'echo $$ >"$0/cgroup.procs"; exec "$@"', group]
    plain = ["env", "-i", f"HOME={user.home}", f"XDG_RUNTIME_DIR={runtime}", "PATH=/usr/bin:/bin"]
    enter = ["unshare", "--cgroup", "--mount", "sh", "-ec", ENTER, "-", user.uid, program]
    argv = user.engine.inside([*join, *plain, *enter])
    as_root = dict(user=None, group=None, extra_groups=None)
    manager = User.start(user, argv, **as_root)
    engine = user.engine
    try:

        def answers():
            assert manager.poll() is None, manager.stderr.read()
            return systemctl(user, "is-active", "default.target").returncode == 0

        wait_until(answers)
        # systemctl acts otherwise unless it sees that /run too.
        user.engine = copy.copy(engine)
        user.engine.spaces = f"/proc/{manager.pid}/ns"
        yield
    finally:
        user.engine = engine
        manager.terminate()
        manager.wait(60)
        (group / "cgroup.kill").write_text("1")
        wait_until(lambda: "populated 0" in (group / "cgroup.events").read_text())
        for folder, _, _ in os.walk(group, topdown=False):
            os.rmdir(folder)
