"""A throwaway user, and a way to time commands side by side."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ODH = str(ROOT / "build/bin/odh")
PEERS = ROOT / "build/peers/node_modules"

Argv = list[str]


@dataclass
class Figure:
    """A ratio or a time, and the most that it may be (or the least, if `higher` is better)."""

    name: str
    detail: str
    ratio: float
    must: float | None = None
    aim: float | None = None
    higher: bool = False
    unit: str = "x"

    def reaches(self, target: float | None) -> bool:
        return target is None or (self.ratio >= target if self.higher else self.ratio <= target)


class Rig:
    def __init__(self, home: Path) -> None:
        self.home = home
        node = Path(shutil.which("node") or "/usr/bin/node").parent
        self.env = {"HOME": str(home), "PATH": f"/usr/bin:/bin:{node}", "LANG": "C.UTF-8"}

    def workspace(self, name: str) -> Path:
        path = self.home / name
        path.mkdir()
        self.shell("git init -q", path)
        return path

    def policy(self, **settings: list[str]) -> None:
        path = self.home / ".config/opendevhub/odh.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"sandbox": settings}))

    def shell(self, script: str, cwd: Path) -> None:
        subprocess.run(["sh", "-ec", script], cwd=cwd, env=self.env, check=True)

    @contextmanager
    def server(self) -> Iterator[None]:
        argv = [ODH, "serve", "--no-open", "--port", "0"]
        with subprocess.Popen(argv, env=self.env, stdout=subprocess.PIPE) as process:
            assert process.stdout and process.stdout.readline()
            try:
                yield
            finally:
                process.terminate()

    def once(self, argv: Argv) -> float:
        """The milliseconds from spawning a command to reaping it. It must succeed."""
        quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
        program = shutil.which(argv[0], path=self.env["PATH"]) or argv[0]
        started = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(program, argv, self.env, file_actions=quiet), 0)
        elapsed = time.perf_counter() - started
        if status != 0:
            subprocess.run(argv, env=self.env, check=False)  # To show why.
            raise RuntimeError(f"{argv} failed")
        return elapsed * 1000

    def compare(
        self,
        commands: dict[str, Argv],
        cwd: Path,
        rounds: int,
        prepare: Callable[[], None] = lambda: time.sleep(0.005),
    ) -> dict[str, float]:
        """Each command's median. They take turns, so that drift affects all alike.

        The default pause lets the kernel finish tearing down one sandbox before the next is timed.
        """
        os.chdir(cwd)
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(rounds + 1):
            for name, argv in commands.items():
                prepare()
                times[name].append(self.once(argv))
        return {name: statistics.median(each[1:]) for name, each in times.items()}


def confined(argv: Argv) -> Argv:
    return [ODH, "run", "--", *argv]


def make_files(top: Path, count: int, per_folder: int = 25) -> None:
    """A tree of small source-like files, three folders deep."""
    for n in range(count):
        group = n // per_folder
        folder = top / f"p{group // 400}/m{group // 20 % 20}/d{group % 20}"
        if n % per_folder == 0:
            folder.mkdir(parents=True)
        (folder / f"f{n}.c").write_text(f"int value_{n} = {n};\n" * 40)
