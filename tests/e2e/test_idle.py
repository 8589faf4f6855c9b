"""A server with nothing to do."""

import time
from pathlib import Path

from environments import ok
from harness import not_sanitized
from vitals import Vitals
from web_client import bearer, events, send


def wakings(pid):
    lines = [
        line
        for status in Path(f"/proc/{pid}/task").glob("*/status")
        for line in status.read_text().splitlines()
    ]
    return sum(int(it.split()[1]) for it in lines if it.startswith("voluntary_ctxt_switches"))


@not_sanitized
def test_it_sleeps_until_another_odh_changes_something(user):
    server = user.serve()
    Vitals(server.process.pid).wait_for_rest()
    began, before = time.monotonic(), wakings(server.process.pid)
    time.sleep(3)
    assert wakings(server.process.pid) - before < 10 + time.monotonic() - began
    with send(server, "/api/events", bearer(server.token)) as stream:
        ok(user, "project", "add", user.workspace)
        assert "projects" in (topic for topic, _ in events(stream))
