"""A terminal's echo, and what the proxy adds to a request. It needs root, for an engine."""

import http.client
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from containers import engine_for
from rig import ROOT, Figure, Rig

ROUNDS = 500
SMALL_FILE = "/site.webmanifest"  # OpenCode V2 serves it without a password.


def medians(*steps: Callable[[], object]) -> list[float]:
    """In milliseconds. The steps take turns, with a pause as between keys."""
    times: list[list[float]] = [[] for _ in steps]
    for _ in range(ROUNDS):
        for step, taken in zip(steps, times):
            time.sleep(0.002)
            started = time.perf_counter()
            step()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken) for taken in times]


def terminal(api: Any, here: str) -> Iterator[Figure]:
    made = api("POST", f"{here}/terminals", {"rows": 24, "columns": 80})
    screen = import_module("terminals").Screen(api, f"{here}/terminals/{made['id']}")
    # From a file: BusyBox's seq writes to a terminal line by line, and would be what is measured.
    screen.type("seq 2000000 >/tmp/n; echo $((6 * 7)) go; cat /tmp/n; echo $((6 * 8)) done; cat\n")
    screen.until("42 go")
    started = time.perf_counter()
    rate = len(screen.until("48 done\r\n")) / (time.perf_counter() - started) / 1e6
    yield Figure("terminal: a flood", "", rate, higher=True, unit="MB/s")

    def echo() -> None:
        screen.type("x")
        screen.until("x")

    yield Figure("terminal: echo", "a key to its echo", medians(echo)[0], 5, unit="ms")


def proxy(api: Any, name: str) -> Iterator[Figure]:
    """Beside a client in the container's own network."""
    engine = api.user.engine
    link = urlsplit(api("POST", f"environments/{name}/open")["url"])
    listening = import_module("environments").inside(api.user, "netstat -ltn | grep LISTEN")
    direct = http.client.HTTPConnection(listening.split()[3])
    with engine.network(of=engine.inspect(f"odh-{name}")["State"]["Pid"]):
        direct.connect()
    through = http.client.HTTPConnection("127.0.0.1", api.server.port)
    through.request("GET", f"{link.path}?{link.query}", headers={"Host": link.netloc})
    cookie = through.getresponse().headers["Set-Cookie"].split(";")[0]

    def get(connection: http.client.HTTPConnection) -> None:
        connection.request("GET", SMALL_FILE, headers={"Host": link.netloc, "Cookie": cookie})
        response = connection.getresponse()
        assert response.read() and response.status == 200

    theirs, ours = medians(lambda: get(direct), lambda: get(through))
    detail = f"{ours:.2f} ms, directly {theirs:.2f} ms"
    yield Figure("proxy: added to a request", detail, ours - theirs, 1, unit="ms")


def gateway(rig: Rig) -> Iterator[Figure]:
    with ExitStack() as stack:
        engine, _ = stack.enter_context(engine_for(rig, "docker"))
        environments, hosted = import_module("environments"), import_module("hosted")
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="odh-bench-")))
        user = import_module("engines").EngineUser(root, ROOT / "build", engine)
        stack.enter_context(closing(user))
        stack.callback(engine.clear)
        stack.enter_context(hosted.Hosted(user)).describe()
        name = environments.report(user, "up")["id"]
        api = environments.Api(user)
        hosted.agent_when(api, "ready")
        yield from terminal(api, f"environments/{name}")
        yield from proxy(api, name)
