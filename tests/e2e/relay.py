"""Carries TCP connections from one network namespace to another."""

import socket
import threading
from contextlib import suppress

from lab import network_of


class Relay:
    """Listens in the network of process `here`, and dials that port on the loopback of `there`."""

    def __init__(self, here: int, address: str, port: int, there: int) -> None:
        self.port, self.there = port, there
        with network_of(here):
            self.listener = socket.create_server((address, port))
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with suppress(OSError), self.listener:
            while True:
                near, _ = self.listener.accept()
                threading.Thread(target=self.carry, args=[near], daemon=True).start()

    def carry(self, near: socket.socket) -> None:
        with suppress(OSError), near, network_of(self.there):
            with socket.create_connection(("127.0.0.1", self.port)) as far:
                back = threading.Thread(target=pump, args=[far, near], daemon=True)
                back.start()
                pump(near, far)
                back.join()

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)


def pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
