"""What a running process uses, read from /proc."""

import os
import time
from contextlib import suppress
from pathlib import Path

from harness import SANITIZED

# Allocators keep some of what is freed.
SPARE_MEMORY = 16 << 20


class Vitals:
    """Watches one process. Its baseline is what it uses once it has come to rest."""

    def __init__(self, pid):
        self.folder = Path(f"/proc/{pid}")
        self.mark()

    def mark(self):
        """Takes the baseline anew. Do so after a first use, since much starts on demand."""
        self.wait_for_rest()
        self.baseline = self.read()
        (self.folder / "clear_refs").write_text("5")

    def status(self, name):
        lines = (self.folder / "status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(name + ":"))

    def descriptors(self):
        """What each one leads to."""
        found = []
        for entry in (self.folder / "fd").iterdir():
            with suppress(FileNotFoundError):
                found.append(os.readlink(entry))
        return sorted(found)

    def cpu_seconds(self):
        fields = (self.folder / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def read(self):
        """Memory is in bytes: resident, and not a file's."""
        return {
            "descriptors": len(self.descriptors()),
            "threads": self.status("Threads"),
            "memory": self.status("RssAnon") << 10,
            "resident": self.status("VmRSS") << 10,
        }

    def is_running(self):
        """Whether any thread has work, even if a busy machine is giving it no time."""
        for task in (self.folder / "task").iterdir():
            with suppress(OSError):
                if (task / "stat").read_text().rpartition(")")[2].split()[0] == "R":
                    return True
        return False

    def wait_for_rest(self, seconds=60):
        """Until a quarter of a second passes in which it uses next to no CPU."""
        deadline = time.monotonic() + seconds
        while True:
            before = self.cpu_seconds()
            time.sleep(0.25)
            if self.cpu_seconds() - before < 0.015 and not self.is_running():
                return
            assert time.monotonic() < deadline, "the process never came to rest"

    def assert_at_baseline(self, descriptors=0, threads=0, memory=SPARE_MEMORY, seconds=60):
        """Waits until it is at rest, and uses at most so much more than at its baseline."""
        spare = {"descriptors": descriptors, "threads": threads}
        if not SANITIZED:  # Sanitizers hold freed memory back.
            spare["memory"] = memory
        deadline = time.monotonic() + seconds
        self.wait_for_rest(seconds)
        while True:
            now = self.read()
            if all(now[name] <= self.baseline[name] + more for name, more in spare.items()):
                return
            assert time.monotonic() < deadline, f"{self.baseline} is {now}: {self.descriptors()}"
            time.sleep(0.05)

    def assert_peak_below(self, memory):
        """Since the baseline, it has never held so many more bytes."""
        growth = (self.status("VmHWM") << 10) - self.baseline["resident"]
        assert growth < memory or SANITIZED, f"it grew by {growth >> 20} MiB"
