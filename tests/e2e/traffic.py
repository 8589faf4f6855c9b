"""Clients that behave badly. It needs only Python's own modules, so it runs in a sandbox too."""

import random
import resource
import socket
import struct
from contextlib import suppress

NOISE = random.Random(1).randbytes(1 << 16)


def allow_many_sockets():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def kill(connection):
    """Resets it, as the kernel does for a process that is killed with input unread."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def offer(connection, data):
    """Sends as much as the other end takes before it hangs up."""
    with suppress(ConnectionError):
        connection.sendall(data)
    return connection


def stuff(connection, data, most):
    """Repeats `data` until the other end stops reading, or has taken `most` bytes."""
    timeout, sent = connection.gettimeout(), 0
    connection.settimeout(0.5)
    with suppress(TimeoutError, ConnectionError):
        while sent < most:
            connection.sendall(data)
            sent += len(data)
    connection.settimeout(timeout)
    return sent


def rest_of(connection):
    """All that comes until the other end hangs up, which it must do by itself."""
    received = bytearray()
    with connection, suppress(ConnectionResetError):
        while more := connection.recv(1 << 16):
            received += more
    return bytes(received)


def break_off_everywhere(connect, data, step=1):
    """Sends each beginning of `data` on a connection of its own, and then closes or resets that."""
    for size in range(0, len(data) + 1, step):
        offer(connect(), data[:size]).close()
        kill(offer(connect(), data[:size]))
