"""The server's launch, its size, and its answers with many streams and a long log."""

import http.client
import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from long_log import fill_log
from rig import ODH, Figure, Rig, confined

RUNS = 1_000_000


class Client:
    def __init__(self, pid: int, link: str) -> None:
        self.pid, self.link = pid, urlsplit(link)

    def open(self, path: str, method: str = "GET", body: object = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.link.port)
        token = self.link.query.removeprefix("token=")
        headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
        connection.request(method, path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        assert response.status == 200, (path, response.read())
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
    fill_log(rig, RUNS, [workspace])
    yield Figure("launch with 1,000,000 runs", "", launch_ms(rig), 100, unit="ms")
    with launched(rig):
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
