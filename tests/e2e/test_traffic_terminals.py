"""Bad traffic on a terminal's WebSocket harms neither the server nor the shell."""

import socket
import struct

from environments import Api, describe, report
from terminals import Screen
from traffic import NOISE, break_off_everywhere, kill, offer, rest_of
from vitals import Vitals

TEXT, BINARY, CLOSE, PING = 0x81, 0x82, 0x88, 0x89


def frame(kind, payload=b"", size=None):
    """With a mask of zeros."""
    return struct.pack("!BBQ4x", kind, 0xFF, len(payload) if size is None else size) + payload


def closing_code(received):
    return struct.unpack("!xH", received.rpartition(bytes([CLOSE]))[2][:3])[0]


def test_nonsense_crowds_and_killed_pages(docker_user):
    user = docker_user
    describe(user, userEnvProbe="none")
    api = Api(user)
    terminals = f"environments/{report(user, 'up', '--no-agent')['id']}/terminals"
    terminal = f"{terminals}/{api('POST', terminals, {'rows': 24, 'columns': 80})['id']}"
    screen = Screen(api, terminal)
    screen.type("kept=42; echo $kept=first\n")
    screen.until("42=first")
    vitals = Vitals(api.server.process.pid)
    handshake = (
        f"GET /api/{terminal}/socket HTTP/1.1\r\nHost: localhost:{api.server.port}\r\n"
        f"Authorization: Bearer {api.server.token}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    ).encode()

    def connect():
        with user.engine.network():
            return socket.create_connection(("127.0.0.1", api.server.port), 60)

    def attach():
        page = offer(connect(), handshake)
        assert page.recv(12) == b"HTTP/1.1 101"
        return page

    crowd = [attach() for _ in range(31)]
    assert b"too many pages" in rest_of(attach())
    for page in crowd:
        kill(page)
    vitals.assert_at_baseline()

    for sent, code in [
        (b"\xff" + NOISE, 1002),
        (b"\x82\x01a", 1002),
        (frame(PING, bytes(200)), 1002),
        (frame(TEXT, b"\xff"), 1007),
        (frame(TEXT, b'{"resize": {"rows": 0, "columns": 1e99}}'), 1008),
        (frame(BINARY, size=1 << 62), 1009),
        (frame(TEXT, b"[" + b"0," * (2 << 20) + b"0]"), 1009),
    ]:
        assert closing_code(rest_of(offer(attach(), sent))) == code
    break_off_everywhere(connect, handshake, step=20)
    break_off_everywhere(attach, frame(TEXT, b'{"ack": 1}'), step=3)
    kill(offer(attach(), frame(BINARY, bytes(8 << 20), size=16 << 20)))

    screen.type("echo $kept=last\n")
    screen.until("42=last")
    vitals.assert_at_baseline()
    vitals.assert_peak_below(64 << 20)
