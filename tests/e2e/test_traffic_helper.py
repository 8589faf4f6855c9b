"""A container whose helper is slow, silent or lying harms neither the server nor its neighbour."""

import socket
import struct
import threading
import time
from urllib.parse import urlsplit

import pytest
from environments import Api, describe, report
from false_helper import CREDIT, DATA, DIAL, FOLLOW, MEASURE, OPEN, OUTCOME, OUTPUT, START
from false_helper import FalseHelper, agent_status, framed, sized
from harness import wait_until
from terminals import Screen
from traffic import NOISE, allow_many_sockets, break_off_everywhere, kill, offer, rest_of, stuff
from vitals import Vitals
from web_client import events

SIZE = {"rows": 24, "columns": 80}
# The gateway and the forwarded ports keep the pipes that data has passed through.
PIPES = 2 * 32


class Scene:
    """A server with two environments, in the first of which `helper` has taken over."""

    def __init__(self, user, helper, ids):
        self.user, self.helper, self.api = user, helper, Api(user)
        self.id, self.path, self.other = ids[0], *(f"environments/{it}" for it in ids)
        self.wait_until_linked()
        link = urlsplit(self.api("POST", self.path + "/open")["url"])
        self.host, self.cookie = link.netloc, ""
        welcome = rest_of(self.visit(f"{link.path}?{link.query}")).decode()
        self.cookie = welcome.partition("Set-Cookie: ")[2].partition(";")[0]
        terminal = self.api("POST", self.other + "/terminals", SIZE)["id"]
        self.screen = Screen(self.api, f"{self.other}/terminals/{terminal}")
        self.assert_others_are_served()
        self.vitals = Vitals(self.api.server.process.pid)

    def agent(self):
        found = [it for it in self.api("GET", "agents")["agents"] if it["id"] == self.id]
        return found[0] if found else {"state": "off"}

    def wait_until_linked(self):
        wait_until(lambda: self.agent()["state"] == "ready", 60, 0.05)
        wait_until(lambda: self.api("GET", self.path + "/ports")["forwarded"][0]["local"], 60)

    def relink(self, nonsense=NOISE):
        (link,) = self.helper.links
        link.send_raw(nonsense)
        wait_until(lambda: self.helper.links and link not in self.helper.links, 60)

    def connect(self, port=None):
        with self.user.engine.network():
            return socket.create_connection(("127.0.0.1", port or self.api.server.port), 60)

    def request(self, path, *lines):
        first = [f"GET {path} HTTP/1.1", f"Host: {self.host}", f"Cookie: {self.cookie}"]
        return "\r\n".join([*first, *lines, "", ""]).encode()

    def visit(self, path, *lines, port=None):
        return offer(self.connect(port), self.request(path, *lines))

    def assert_others_are_served(self):
        self.screen.type("clear; echo $((6 * 7))=answer\n")
        self.screen.until("42=answer")
        assert self.api("GET", self.other + "/usage")["memory_bytes"] > 0

    def assert_unharmed(self):
        self.assert_others_are_served()
        self.vitals.assert_at_baseline(descriptors=PIPES)
        self.vitals.assert_peak_below(64 << 20)


@pytest.fixture
def scene(docker_user):
    user = docker_user
    allow_many_sockets()
    describe(user, forwardPorts=[3000], userEnvProbe="none")
    describe(user, "../other", userEnvProbe="none")
    ids = [report(user, "up", "--no-agent", folder)["id"] for folder in (".", "../other")]
    # More on stderr than a pipe holds.
    with FalseHelper(user, "head -c 1000000 /dev/zero >&2") as helper:
        scene = Scene(user, helper, ids)
        yield scene
        scene.screen.socket.shutdown()


def endless(start, piece):
    def play(stream):
        stream.write(start)
        while True:
            stream.write(piece)

    return play


def test_nonsense_on_the_link_and_messages_that_are_too_large(scene):
    helper, api = scene.helper, scene.api
    (link,) = helper.links
    link.send_raw(b"".join(struct.pack("III", 2 * n + 1, OPEN, 0) for n in range(20_000)))
    link.send_raw(struct.pack("III", 1 << 30, CREDIT, 1) * 100_000)
    assert rest_of(scene.visit("/page")).endswith(b"{}")

    huge = struct.pack("II", OUTCOME, 60 << 20)
    honest = dict(helper.plays)
    helper.plays |= dict.fromkeys([DIAL, MEASURE, START], lambda it: it.write(huge) or it.wait())
    for connection in [scene.visit("/page", port=port) for port in [None, 3000] * 20]:
        assert b"too large" in rest_of(connection)
    assert "too large" in api("GET", scene.path + "/usage", status=409)["error"]
    terminal = api("POST", scene.path + "/terminals", SIZE)["id"]
    assert Screen(api, f"{scene.path}/terminals/{terminal}").status() == 129
    result = scene.user.odh("exec", "--", "true")
    assert result.returncode != 0 and "too large" in result.stderr

    helper.plays[FOLLOW] = helper.plays[DIAL]
    scene.relink()
    wait_until(lambda: "too large" in scene.agent().get("detail", ""), 60, 0.05)

    helper.plays = honest
    scene.relink(struct.pack("III", 0, DATA, 1 << 31))
    scene.wait_until_linked()
    scene.assert_unharmed()


def test_clients_leave_while_the_container_says_nothing(scene):
    helper, waiting = scene.helper, []

    def stall(stream):
        waiting.append(stream)
        stream.wait()

    helper.pages["/stall"] = helper.plays[MEASURE] = stall
    assert "does not answer" in scene.api("GET", scene.path + "/usage", status=409)["error"]
    upgrade = "Connection: Upgrade", "Upgrade: websocket"
    clients = [scene.visit("/stall", *upgrade) for _ in range(40)]
    clients += [scene.visit("/stall", port=3000) for _ in range(20)]
    wait_until(lambda: len(waiting) == 1 + 60)
    assert rest_of(scene.visit("/page")).startswith(b"HTTP/1.1 503")
    clients.append(scene.visit("/stall", f"Content-Length: {1 << 30}", port=3000))
    stuff(clients[-1], NOISE, 1 << 30)

    helper.plays[DIAL] = stall
    clients += [scene.connect(3000) for _ in range(1500)]
    assert rest_of(clients.pop()) == b""
    scene.assert_others_are_served()
    for client in clients:
        kill(client)
    wait_until(lambda: all(stream.closed for stream in waiting), 60)
    scene.assert_unharmed()

    helper.plays[DIAL] = helper.serve_page
    for port in (None, 3000):
        assert rest_of(scene.visit("/page", port=port)).endswith(b"{}")


def test_bad_traffic_through_the_gateway_and_a_forwarded_port(scene):
    def swallow(stream):
        while True:
            stream.wait(lambda: stream.input)
            stream.read(len(stream.input))

    scene.helper.pages |= {
        "/noise": lambda stream: stream.write(NOISE[:999] + b"\r\n\r\n"),
        "/long-head": endless(b"HTTP/1.1 200 OK\r\n", b"A: b\r\n" * 1000),
        "/endless": endless(b"HTTP/1.1 200 OK\r\n\r\n", NOISE),
        "/swallow": swallow,
    }
    for port, too_long in [(None, b"502"), (3000, b"431")]:
        assert rest_of(scene.visit("/noise", port=port))[9:12] == b"502"
        assert rest_of(scene.visit("/long-head", port=port))[9:12] == too_long
        assert rest_of(scene.visit("/", "A: " + "a" * 70_000, port=port))[9:12] == b"431"
        assert rest_of(scene.visit("/", "Content-Length: x", port=port))[9:12] == b"400"
        readers = [scene.visit("/endless", port=port) for _ in range(3)]
        assert {it.recv(12) for it in readers} == {b"HTTP/1.1 200"}
        scene.assert_others_are_served()
        for reader in readers:
            kill(reader)
        request = scene.request("/page", "Content-Length: 20") + bytes(20)
        break_off_everywhere(lambda: scene.connect(port), request, step=16)

    # Requests that are sent ahead, and never answered, are not read without end.
    ahead, most = scene.visit("/swallow", port=3000), 128 << 20
    assert stuff(ahead, scene.request("/" + "a" * 60_000), most) < most
    kill(ahead)
    scene.assert_unharmed()


def test_floods_of_news_and_output_reach_a_dashboard_at_a_bearable_pace(scene):
    helper, api, over = scene.helper, scene.api, threading.Event()

    def flood(stream):
        while not over.is_set():
            stream.write(
                agent_status(b"failed", b"a" * 2000) + agent_status(b"failed", b"b" * 2000)
            )

    helper.plays[FOLLOW] = flood
    helper.plays[START] = endless(
        b"", framed(OUTPUT, struct.pack("i", 1) + sized(NOISE[:999])) * 60
    )
    scene.relink()
    began = time.monotonic()
    with api.open("GET", "events") as stream:
        news = events(stream)
        for _ in range(40):
            assert any(topic == "agent" and data["state"] == "failed" for topic, data in news)
        assert time.monotonic() - began > 1  # A slow machine only adds to this.
        flooded = f"{scene.path}/terminals/" + api("POST", scene.path + "/terminals", SIZE)["id"]
        scene.assert_others_are_served()
        api("DELETE", flooded)
        other = f"{scene.other}/terminals/" + api("POST", scene.other + "/terminals", SIZE)["id"]
        assert ("terminals", {"id": scene.other.split("/")[1]}) in news
        api("DELETE", other)
    over.set()
    scene.assert_unharmed()
