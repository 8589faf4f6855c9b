"""Plays a container's helper, as whoever controls the container could. `nc` carries its link."""

import json
import os
import socketserver
import struct
import threading
from contextlib import suppress

from environments import inside
from hosted import GATEWAYS

OPEN, DATA, CREDIT, CLOSE, END = range(1, 6)
WINDOW, LARGEST_FRAME = 256 << 10, 64 << 10
READY, START, OUTPUT, DIAL, OUTCOME, NETWORK, MEASURE, FOLLOW, STATUS = (
    1,
    3,
    7,
    20,
    23,
    24,
    25,
    30,
    31,
)
AGENT_PORT = 4096

SWITCH = """#!/bin/sh
[ "$1" = serve ] && [ -e /tmp/play ] && . /tmp/play
exec /.odh-bin/real "$@"
"""


def sized(data):
    return struct.pack("I", len(data)) + data


def framed(kind, body=b""):
    return struct.pack("I", kind) + sized(body)


def agent_status(state, detail=b""):
    port = struct.pack("H", AGENT_PORT)
    body = sized(state) + sized(detail) + sized(b"image") + port + sized(b"word") + bytes(8)
    return framed(STATUS, body)


class Stream:
    """Its calls raise EOFError once the host has closed it."""

    def __init__(self, link, number):
        self.link, self.number = link, number
        self.input, self.credit, self.closed = b"", WINDOW, False
        self.changed = threading.Condition()

    def hear(self, kind, size=0, data=b""):
        with self.changed:
            self.input += data
            self.credit += size if kind == CREDIT else 0
            self.closed |= kind == CLOSE
            self.changed.notify_all()

    def wait(self, condition=lambda: False):
        with self.changed:
            self.changed.wait_for(lambda: self.closed or condition())
            if self.closed:
                raise EOFError

    def read(self, size):
        with self.changed:
            self.wait(lambda: len(self.input) >= size)
            data, self.input = self.input[:size], self.input[size:]
        self.link.send(self.number, CREDIT, size)
        return data

    def read_head(self):
        self.wait(lambda: b"\r\n\r\n" in self.input)
        return self.read(self.input.index(b"\r\n\r\n") + 4).decode()

    def write(self, data):
        while data:
            with self.changed:
                self.wait(lambda: self.credit)
                size = min(len(data), self.credit, LARGEST_FRAME)
                self.credit -= size
            self.link.send(self.number, DATA, size, data[:size])
            data = data[size:]


class Link(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.sending, streams = threading.Lock(), {}
        self.server.links.append(self)
        with suppress(ConnectionError, struct.error):
            while True:
                number, kind, size = struct.unpack("III", self.rfile.read(12))
                data = self.rfile.read(size) if kind == DATA else b""
                if kind == OPEN:
                    streams[number] = Stream(self, number)
                    threading.Thread(target=self.play, args=[streams[number]], daemon=True).start()
                elif number in streams:
                    streams[number].hear(kind, size, data)
        for stream in streams.values():
            stream.hear(CLOSE)
        self.server.links.remove(self)

    def send(self, number, kind, size=0, data=b""):
        self.send_raw(struct.pack("III", number, kind, size) + data)

    def send_raw(self, data):
        with self.sending, suppress(OSError):
            self.request.sendall(data)

    def play(self, stream):
        with suppress(EOFError):
            stream.write(framed(READY))
            kind, size = struct.unpack("II", stream.read(8))
            stream.read(size)
            self.server.plays[kind](stream)
        self.send(stream.number, CLOSE)


class FalseHelper(socketserver.ThreadingTCPServer):
    """Takes over in the user's environment, which runs, and has no server yet.

    `plays` answers each kind of request. `pages` are those of any port, and at first make it look
    like OpenCode 1 at rest. Each is JSON, or a function of the stream.
    """

    daemon_threads = True

    def __init__(self, user, first=":"):
        """The shell runs `first` in the helper's place, before it connects."""
        with user.engine.network():
            super().__init__(("", 0), Link)
        self.links = []
        self.plays = {
            NETWORK: lambda stream: stream.write(framed(NETWORK, sized(b"its own"))),
            FOLLOW: lambda stream: stream.write(agent_status(b"listening")) or stream.wait(),
            DIAL: self.serve_page,
        }
        self.pages = {
            "/global/health": {"version": "1.0"},
            "/global/event": lambda it: it.write(b"HTTP/1.1 200 OK\r\n\r\n") or it.wait(),
        }
        play = f"{first}; exec nc {GATEWAYS[user.engine.kind]} {self.server_address[1]}"
        inside(user, "cat > /tmp/play", input=play)
        (helper,) = user.home.glob(".local/state/opendevhub/**/bin/odh-inside")
        about = helper.rename(helper.with_name("real")).stat()
        helper.write_text(SWITCH)
        helper.chmod(0o755)
        # odh would renew a copy of another date.
        os.utime(helper, ns=(about.st_atime_ns, about.st_mtime_ns))
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def serve_page(self, stream):
        stream.write(framed(OUTCOME, sized(b"")))
        page = self.pages.get(stream.read_head().split()[1], {})
        if callable(page):
            return page(stream)
        stream.write(b"HTTP/1.1 200 OK\r\n\r\n" + json.dumps(page).encode())
