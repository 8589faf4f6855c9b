"""A page's side of a terminal, for an environments.Api."""

import json
import re
import socket

import websocket
from web_client import connect, follow_link


def open_socket(api, path, host="localhost", **options):
    with api.user.engine.network():
        connection = connect(api.server)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # As a browser does.
    url = f"ws://{host}:{api.server.port}{path}"
    return websocket.create_connection(url, socket=connection, **options)


def as_browser(api):
    """The options of `open_socket` that amount to what the dashboard sends."""
    with api.user.engine.network():
        secrets = follow_link(api.server)
    return {"cookie": secrets["Cookie"], "subprotocols": ["odh", "odh-key." + secrets["X-Odh-Key"]]}


class Screen:
    def __init__(self, api, terminal):
        self.socket = open_socket(api, f"/api/{terminal}/socket", **as_browser(api))
        self.replayed = json.loads(self.socket.recv())["replay"]

    def type(self, text):
        self.socket.send_binary(text.encode())

    def order(self, **message):
        self.socket.send(json.dumps(message))

    def draw(self):
        """The next output, or the next message."""
        data = self.socket.recv()
        if isinstance(data, str):
            return json.loads(data)
        self.order(ack=len(data))
        return data

    def until(self, pattern):
        """All that is drawn until its end holds the pattern."""
        drawn, start = bytearray(), 0
        while not re.compile(pattern.encode()).search(drawn, start):
            start = max(0, len(drawn) - 200)
            drawn += self.draw()
        return drawn.decode(errors="replace")

    def status(self):
        while isinstance(message := self.draw(), bytes):
            pass
        return message["exit"]

    def closing_code(self):
        while (frame := self.socket.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
            pass
        return int.from_bytes(frame.data[:2], "big")
