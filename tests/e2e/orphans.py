"""Finds what the programs of a test leave running, however they have detached it."""

import ctypes
import os
import signal
from contextlib import suppress
from pathlib import Path

from harness import wait_until

PR_SET_CHILD_SUBREAPER = 36


def children():
    """This process's, with the state and command line of each."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            if int(parent) == os.getpid():
                found[int(folder.name)] = state, (folder / "cmdline").read_text().split("\0")
    return found


class Orphans:
    """Adopts those of `user`, who starts nothing before. Use it in a `with` statement."""

    def __init__(self, user):
        self.user, self.before = user, set(children())

    def __enter__(self):
        assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
        return self

    def __exit__(self, *_):
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        for pid in self.alive():
            os.kill(pid, signal.SIGKILL)

    def alive(self):
        """Their command lines. A container's shim is the engine's business."""
        own = self.before | {it.pid for it in self.user.processes if it.returncode is None}
        found = {}
        for pid, (state, argv) in children().items():
            # A process whose first thread has ended looks dead while the others go on.
            if pid in own or (state == "Z" and os.waitpid(pid, os.WNOHANG)[0]):
                continue
            if "containerd-shim" not in argv[0]:
                found[pid] = argv
        return found

    def assert_none(self):
        try:
            wait_until(lambda: not self.alive(), 60, 0.05)
        except AssertionError:
            raise AssertionError(f"these are left: {self.alive()}") from None
