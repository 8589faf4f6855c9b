"""The server's launch, its size, and its answers with many streams and a long log."""

import http.client
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from rig import ODH, Figure, Rig, confined

RUNS = 1_000_000
# A run every 30 seconds, in 20 workspaces, and a denial in every tenth.
FILL = """
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {runs})
INSERT INTO runs (writer, started_at, command, command_truncated, workspace, backend, scope,
                  outcome, status, duration_ms, denial_count)
  SELECT 0, {now} - ({runs} - id) * 30000, 'npm test -- --grep case-' || id, 0,
         '/home/me/project-' || (id % 20), 'native', '', 'exited', 0, 12, id % 10 = 0 FROM n;
INSERT INTO denials (run, kind, target, rule, remedy)
  SELECT id, 'host', 'host-' || id || '.test:443', 'unlisted', 'List it.' FROM runs
  WHERE denial_count > 0;
"""


class Client:
    def __init__(self, pid: int, link: str) -> None:
        self.pid, self.link = pid, urlsplit(link)

    def open(self, path: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.link.port)
        token = self.link.query.removeprefix("token=")
        headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response

    def time(self, path: str, rounds: int = 15) -> float:
        times = []
        for _ in range(rounds):
            started = time.perf_counter()
            with self.open(path) as response:
                response.read()
            times.append((time.perf_counter() - started) * 1000)
        return statistics.median(times)

    def resident_mb(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def launched(rig: Rig) -> Iterator[Client]:
    argv = [ODH, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(argv, env=rig.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Client(process.pid, process.stdout.readline().split()[-1])
        finally:
            process.terminate()


def launch_ms(rig: Rig) -> float:
    times = []
    for _ in range(15):
        started = time.perf_counter()
        with launched(rig) as client:
            client.time("/api/runs", 1)
            times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def server(rig: Rig) -> Iterator[Figure]:
    yield Figure("from launch to the first answer", "", launch_ms(rig), 100, unit="ms")
    with launched(rig) as client, ExitStack() as streams:
        for path in ("/", "/api/runs", "/api/projects", "/api/approvals"):
            client.time(path, 1)
        time.sleep(1)
        yield Figure("resident when idle", "", client.resident_mb(), 25, unit="MB")
        for _ in range(500):
            streams.enter_context(client.open("/api/events"))
        rig.compare({"run": confined(["true"])}, rig.workspace("small"), 20)
        yield Figure("resident with 500 streams", "", client.resident_mb(), 40, unit="MB")
        yield Figure("an answer with 500 streams", "", client.time("/api/runs"), 10, unit="ms")


def log(rig: Rig) -> Iterator[Figure]:
    workspace = rig.workspace("small")
    rig.compare({"run": confined(["true"])}, workspace, 1)
    now = int(time.time() * 1000)
    with closing(sqlite3.connect(rig.home / ".local/state/opendevhub/odh.db")) as database:
        database.executescript("DELETE FROM runs;" + FILL.format(runs=RUNS, now=now))
    yield Figure("launch with 1,000,000 runs", "", launch_ms(rig), 100, unit="ms")
    with launched(rig) as client:
        for name, path in {
            "the newest 500 runs": "runs?limit=500",
            "a page of denied runs": f"runs?denied=true&before={RUNS // 2}",
            "a page of a search that finds nothing": "runs?q=absent",
            "a year's activity by day": f"activity?from={now - 365 * 86400000}&step=86400000",
        }.items():
            yield Figure(name, "", client.time("/api/" + path), 100, unit="ms")
        newcomer = Rig(rig.home)
        newcomer.env["XDG_STATE_HOME"] = str(rig.home / "empty")
        states = {"full": ".local/state", "empty": "empty"}
        commands = {
            name: ["env", f"XDG_STATE_HOME={rig.home / state}", *confined(["true"])]
            for name, state in states.items()
        }
        with launched(newcomer):
            full, empty = rig.compare(commands, workspace, 300).values()
    detail = f"{full:.2f} ms; with an empty one {empty:.2f} ms"
    yield Figure("odh run with a full log", detail, full / empty, 1.1)
