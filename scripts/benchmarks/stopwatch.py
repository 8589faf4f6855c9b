"""Times commands, routes and pages, and knows which of them it has not met."""

import json
import re
import shlex
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rig import ODH, ROOT, Figure, Rig
from server import Client


def commands(*words: str) -> Iterator[str]:
    """Those that `odh WORDS --help` leads to."""
    text = subprocess.check_output([ODH, *words, "--help"], text=True)
    below = re.findall(r"^  ([a-z-]+) ", text.partition("\nCommands:\n")[2], re.M)
    for word in below:
        yield from commands(*words, word)
    if not below:
        yield " ".join(["odh", *words])


def routes() -> Iterator[str]:
    for path, methods in json.loads((ROOT / "docs/openapi.json").read_text())["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)


def pages() -> Iterator[str]:
    table = (ROOT / "web/src/shell/pages.ts").read_text()
    yield from (f"page /{path}" for path in re.findall(r'{ path: "(\w*)"', table))
    yield from (f"page /{path}s/{{{path}}}" for path in re.findall(r'\["(\w+)s", ', table))


class Stopwatch:
    """A figure's name is also what is done: `values` fills in its {braces}."""

    client: Client

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.values: dict[str, Any] = {}
        self.column = ""
        self.must: float | None = None
        self.musts: dict[str, float | None] = {}
        self.times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def note(self, name: str, ms: float) -> None:
        self.times[name][self.column].append(ms)
        self.musts[name] = self.must

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.note(name, (time.perf_counter() - started) * 1000)

    def filled(self, text: str) -> str:
        return text.format(**self.values)

    def untimed(self, line: str, statuses: tuple[int, ...] = (0,)) -> Any:
        """Runs `odh LINE` in the folder {here}. Gives its output, parsed if it is JSON."""
        done = subprocess.run(
            [ODH, *map(self.filled, shlex.split(line))],
            cwd=self.values["here"],
            env=self.rig.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode in statuses, f"odh {line}: {done.stdout}{done.stderr}"
        return json.loads(done.stdout) if "--json" in line else done.stdout

    def odh(self, line: str, statuses: tuple[int, ...] = (0,)) -> Any:
        with self.timing("odh " + line.removesuffix(" --json")):
            return self.untimed(line, statuses)

    def route(self, name: str, **body: object) -> Any:
        method, path = self.filled(name).split()
        with self.timing(name), self.client.open(path, method, body) as response:
            kind = response.getheader("Content-Type", "")
            content = b"" if "event-stream" in kind else response.read()
        return json.loads(content) if "json" in kind else content

    def unmet(self) -> list[str]:
        def is_timed(wanted: str) -> bool:
            return any(re.match(re.escape(wanted) + "($|[ ?])", name) for name in self.times)

        return [it for it in (*commands(), *routes(), *pages()) if not is_timed(it)]

    def figures(self) -> Iterator[Figure]:
        """The worst of each one's columns, the slowest first, and reads before the others."""
        figures = []
        for name, columns in self.times.items():
            medians = {column: statistics.median(each) for column, each in columns.items()}
            detail = "; ".join(f"{column} {ms:.1f}" for column, ms in medians.items())
            figures.append(Figure(name, detail, max(medians.values()), self.musts[name], unit="ms"))
        yield from sorted(figures, key=lambda it: (it.must is None, -it.ratio))
