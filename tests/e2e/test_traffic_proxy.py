"""What one sandbox does to its proxy harms neither the server nor another sandbox."""

import json
import select
import socketserver
from contextlib import suppress
from pathlib import Path

import pytest
from harness import wait_until
from traffic import NOISE
from vitals import Vitals
from web_client import api

# The pipes that bulk data has passed through are kept for the next.
PIPES = 32


class Service(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            start = self.request.recv(1 << 16)
            if start.startswith(b"GET / "):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\nhello")
            elif b"/endless" in start:
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                while True:
                    self.request.sendall(NOISE)
            elif b"/deaf" in start:
                select.select([self.server.test_is_over], [], [])
            else:
                while self.request.recv(1 << 16):
                    pass


class Sandbox:
    """A run of proxy_client.py, whose functions become methods."""

    def __init__(self, box):
        for name in ("proxy_client.py", "traffic.py"):
            box.write(name, Path(__file__).with_name(name).read_text())
        self.process = box.start(box.run_argv("--", "python3", "-B", "proxy_client.py"))

    def __getattr__(self, name):
        def call(*arguments):
            print(json.dumps([name, *arguments]), file=self.process.stdin, flush=True)
            return json.loads(self.process.stdout.readline() or pytest.fail(self.end()))

        return call

    def end(self):
        return self.process.communicate(timeout=60)[1]


@pytest.fixture
def port(native):
    class Server(socketserver.ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 1024
        test_is_over = native.server.process.stdout

    return native.keep_serving(Server(("127.0.0.1", 0), Service))


def start(box, port, **settings):
    """Two sandboxes that have used their proxies, and the server's vitals."""
    box.policy(domains=[f"127.0.0.1:{port}"], **settings)
    both = Sandbox(box), Sandbox(box)
    for sandbox in both:
        assert_served(box, sandbox, port)
    return *both, Vitals(box.server.process.pid)


def assert_served(box, sandbox, port):
    assert sandbox.fetch(f"127.0.0.1:{port}").endswith("hello")
    assert api(box.server, "/api/runs")["runs"]


def logged_denials(box):
    runs = api(box.server, "/api/runs")["runs"]
    return [it for run in runs for it in api(box.server, f"/api/runs/{run['id']}")["denials"]]


def test_nonsense_is_refused_and_killed_clients_are_forgotten(native, port):
    rude, other, vitals = start(native, port)
    assert rude.send_nonsense(port) == {
        "noise": "HTTP/1.1 400",
        "long head": "HTTP/1.1 431",
        "two lengths": "HTTP/1.1 400",
        "long chunk line": "HTTP/1.1 431",
        "huge chunk": "HTTP/1.1 400",
        "no port": "HTTP/1.1 400",
        "socks: no method": "05ff",
        "socks: noise": "05000508",
        "socks: not a name": "05000501",
    }
    rude.break_off(port)
    rude.download_without_reading(port, 10)
    assert_served(native, other, port)
    rude.let_go()
    vitals.assert_at_baseline(descriptors=PIPES)
    vitals.assert_peak_below(32 << 20)


def test_a_flood_of_connections_starves_nobody_and_ends_with_its_run(native, port):
    rude, other, vitals = start(native, port)
    rude.hold(1000, "GET http://a.test/ HTTP/1.1\r\nA: " + "a" * 60_000)
    assert len(vitals.descriptors()) < vitals.baseline["descriptors"] + 600
    assert_served(native, other, port)
    assert native.ok("echo started") == "started\n"
    assert [it["target"] for it in wait_until(lambda: logged_denials(native))] == ["connections"]
    rude.process.kill()
    vitals.assert_at_baseline(descriptors=PIPES)


def test_a_flood_that_is_costly_to_parse_starves_nobody(native, port):
    rude, other, vitals = start(native, port)
    rude.upload_in_crumbs(port, 100)
    assert_served(native, other, port)
    assert native.ok("echo started") == "started\n"
    rude.process.kill()
    vitals.assert_at_baseline(descriptors=PIPES)


def test_a_flood_of_denials_is_logged_in_part(native, port):
    rude, other, vitals = start(native, port)
    assert rude.fetch_unlisted(3000) == ["HTTP/1.1 403"]
    assert_served(native, other, port)
    assert len(logged_denials(native)) == 100
    vitals.assert_at_baseline(descriptors=PIPES)


def test_a_flood_of_questions_leaves_room_for_those_of_another_run(native, port):
    def questions():
        found = api(native.server, "/api/approvals")["questions"]
        return [it["changes"][0]["value"] for it in found]

    rude, other, vitals = start(native, port, unlisted_domains="ask")
    rude.hold(400, "CONNECT flood-{}.test:443 HTTP/1.1\r\n\r\n")
    other.hold(1, "CONNECT wanted.test:443 HTTP/1.1\r\n\r\n")
    wait_until(lambda: len(questions()) == 16 + 1)
    assert "wanted.test:443" in questions()
    assert_served(native, other, port)
    rude.end()
    wait_until(lambda: questions() == ["wanted.test:443"])
    other.end()
    vitals.assert_at_baseline(descriptors=PIPES)
