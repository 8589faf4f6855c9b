"""Bad traffic on the control socket, made from what a real `odh run` sends."""

import socket
import struct

import pytest
from traffic import NOISE, allow_many_sockets, break_off_everywhere, offer, rest_of
from vitals import Vitals

HELLO, REQUEST, PLAN, REFUSAL, READY, DENIED, DIALLED, EXITED = 1, 2, 3, 4, 6, 8, 9, 11


def framed(kind, body=b""):
    return struct.pack("II", kind, len(body)) + body


def next_message(reader):
    kind, size = struct.unpack("II", reader.read(8))
    return kind, reader.read(size)


class Control:
    def __init__(self, box):
        self.box, self.path = box, box.home / ".local/state/opendevhub/control.sock"
        self.hello, self.request = self.overhear()
        assert box.ok("echo ran") == "ran\n"
        self.vitals = Vitals(box.server.process.pid)

    def overhear(self, *flags):
        """The first two messages of a runner, which then gets no answer."""
        aside = self.path.rename(self.path.with_name("aside"))
        with socket.create_server(str(self.path), family=socket.AF_UNIX) as listener:
            runner = self.box.start(self.box.run_argv(*flags, "-c", "true"))
            with listener.accept()[0] as connection, connection.makefile("rb") as reader:
                said = [framed(*next_message(reader)) for _ in range(2)]
                runner.kill()
        aside.rename(self.path)
        return said

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(self.path))
        connection.settimeout(60)
        return connection


@pytest.fixture
def control(native):
    allow_many_sockets()
    control = Control(native)
    yield control
    control.vitals.assert_at_baseline(descriptors=8)  # The database's connections are kept.
    assert native.ok("echo ran") == "ran\n"
    assert native.server.process.poll() is None


def test_nonsense_and_runners_that_are_killed_in_mid_message(control):
    hello = control.hello
    for nonsense in (
        NOISE,
        struct.pack("II", HELLO, 0xFFFFFFFF),
        framed(HELLO, b"\xff" * 8),
        framed(READY),
        hello + framed(EXITED),
        hello + framed(REQUEST, b"\xff" * 999),
        hello + framed(REQUEST, NOISE),
    ):
        rest_of(offer(control.connect(), nonsense))
    break_off_everywhere(control.connect, hello + control.request, step=7)


@pytest.mark.parametrize("flags", [(), ("--backend", "unheard-of")], ids=["planned", "refused"])
def test_messages_out_of_order(control, flags):
    opening = b"".join(control.overhear(*flags))
    for kinds in ([READY], [EXITED, EXITED], [EXITED, READY], [DIALLED, DENIED, EXITED]):
        for filling in (b"\0" * 32, b"\0" * 4 + b"\1" + b"\0" * 27):
            messages = b"".join(framed(kind, filling) for kind in kinds)
            connection = offer(control.connect(), opening + messages)
            connection.shutdown(socket.SHUT_WR)
            assert rest_of(connection)


def test_callers_that_promise_much_and_say_nothing_are_seen_off(native, control):
    beginnings = b"", control.hello[:5], control.hello, struct.pack("II", HELLO, 60 << 20)
    silent = [offer(control.connect(), it) for it in beginnings * 30]
    assert native.ok("echo ran") == "ran\n"
    assert [rest_of(it) for it in silent] == [b""] * len(silent)
    control.vitals.assert_peak_below(32 << 20)
