"""Bad traffic on the dashboard's port leaves the server as it was, and locks nobody out."""

from functools import partial

import pytest
from harness import BUILD
from traffic import NOISE, allow_many_sockets, break_off_everywhere, kill, offer, rest_of, stuff
from vitals import Vitals
from web_client import api, bearer, connect, events, send


@pytest.fixture
def server(user):
    allow_many_sockets()
    server = user.serve()
    send(server, "/api/events", bearer(server.token)).close()
    api(server, "/api/runs")
    server.vitals = Vitals(server.process.pid)
    yield server
    # SQLite keeps one for each search that ran beside the first.
    server.vitals.assert_at_baseline(descriptors=3)
    assert api(server, "/api/runs")["runs"] is not None


def head(server, path, *lines, method="GET", host="localhost"):
    first = [f"{method} {path} HTTP/1.1", f"Host: {host}:{server.port}"]
    return "\r\n".join([*first, f"Authorization: Bearer {server.token}", *lines, "", ""]).encode()


def test_nonsense_and_oversized_requests_are_refused(server):
    nested = b"[" * 60_000
    posted = head(server, "/api/projects", "Content-Length: 60000", method="POST")
    gateway = partial(head, server, host="0123456789ab.localhost")
    for request, status in 20 * [
        (NOISE[:1000] + b"\r\n\r\n", 400),
        (NOISE * 2, 431),
        (head(server, "/" + "a" * 70_000), 431),
        (head(server, "/%zz"), 400),
        (head(server, "/", f"Content-Length: {1 << 62}"), 413),
        (posted.replace(b"\r\n", b"\r\nConnection: close\r\n", 1) + nested, 400),
        (gateway("/"), 401),
        (gateway("/", "Content-Length: 1", "Transfer-Encoding: chunked"), 400),
    ]:
        assert rest_of(offer(connect(server), request)).startswith(b"HTTP/1.1 %d " % status)


def test_clients_that_are_killed_in_mid_transfer(server):
    for request in (
        head(server, "/api/projects", "Content-Length: 9", method="POST") + b'{"path":1',
        head(server, "/api/events"),
        head(server, "/", host="0123456789ab.localhost"),
    ):
        break_off_everywhere(partial(connect, server), request, step=3)
    web = BUILD / "share/odh/web"
    largest = max(web.rglob("*.*js"), key=lambda it: it.stat().st_size).relative_to(web)
    for _ in range(20):
        connection = offer(connect(server), head(server, f"/{largest}") * 50)
        assert connection.recv(12) == b"HTTP/1.1 200"
        kill(connection)


def test_a_crowd_of_idle_and_slow_clients_locks_nobody_out(server):
    crowd = []
    with send(server, "/api/events", bearer(server.token)) as stream:
        for beginning in (b"", b"GET / HTTP/1.1\r\nA: " + b"a" * 60_000):
            crowd += [offer(connect(server), beginning) for _ in range(1200)]
            assert api(server, "/api/runs")["runs"] == []
            assert len(server.vitals.descriptors()) < server.vitals.baseline["descriptors"] + 1100
        assert stream.readline() == b": connected\n"
    # They never leave, so the server has to see them off.
    server.vitals.assert_at_baseline()
    assert {rest_of(it)[:12] for it in crowd} == {b"", b"HTTP/1.1 408"}


def test_the_threads_for_a_burst_of_requests_end(server):
    request = head(server, "/api/runs", "Connection: close")
    burst = [offer(connect(server), request[:-1]) for _ in range(200)]
    for connection in burst:
        connection.sendall(request[-1:])
    assert b"HTTP/1.1 200" in {rest_of(it)[:12] for it in burst}


def test_a_client_that_talks_on_an_event_stream_loses_it_and_no_other_does(user, server):
    with send(server, "/api/events", bearer(server.token)) as stream:
        talker = offer(connect(server), head(server, "/api/events"))
        assert talker.recv(12) == b"HTTP/1.1 200"
        stuff(talker, NOISE, 1 << 20)
        rest_of(talker)
        assert user.odh("project", "add", ".").returncode == 0
        assert any(topic == "projects" for topic, _ in events(stream))
