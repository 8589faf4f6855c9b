"""Runs in a sandbox, and troubles its proxy. Each line of input is a call, as a JSON list."""

import json
import os
import socket
import sys
from urllib.parse import urlsplit

from traffic import NOISE, allow_many_sockets, break_off_everywhere, kill, offer, rest_of, stuff

GREETING = b"\5\1\0"
held = []


def connect():
    return socket.create_connection(("127.0.0.1", urlsplit(os.environ["http_proxy"]).port), 60)


def request(target, *lines, method="GET"):
    return "\r\n".join([f"{method} {target} HTTP/1.1", *lines, "", ""]).encode()


def openings(port):
    """Each way to ask the host's `port` for /endless."""
    inner = request("/endless")
    return [
        request(f"http://127.0.0.1:{port}/endless"),
        request(f"127.0.0.1:{port}", method="CONNECT") + inner,
        GREETING + b"\5\1\0\1\x7f\0\0\1" + port.to_bytes(2, "big") + inner,
    ]


def fetch(host):
    return rest_of(offer(connect(), request(f"http://{host}/", "Connection: close"))).decode()


def send_nonsense(port):
    """How each answer starts."""
    url = f"http://127.0.0.1:{port}/"
    chunked = request(url, "Transfer-Encoding: chunked", method="POST")
    messages = {
        "noise": NOISE[:999] + b"\r\n\r\n",
        "long head": request(url, "A: " + "a" * 70_000),
        "two lengths": request(url, "Content-Length: 1", "Content-Length: 2"),
        "long chunk line": chunked + b"1" * 70_000,
        "huge chunk": chunked + b"f" * 17 + b"\r\n",
        "no port": request("127.0.0.1", method="CONNECT"),
        "socks: no method": b"\5\0",
        "socks: noise": GREETING + b"\5\1\0\x09" + NOISE[:99],
        "socks: not a name": GREETING + b"\5\1\0\3\xff" + b"\n" * 255 + b"\0\x50",
    }
    starts = {name: rest_of(offer(connect(), it))[:12] for name, it in 10 * [*messages.items()]}
    return {name: it.decode() if it[0] != 5 else it[:4].hex() for name, it in starts.items()}


def break_off(port):
    for opening in openings(port):
        break_off_everywhere(connect, opening, step=2)
    uploading = offer(connect(), request(f"127.0.0.1:{port}", method="CONNECT") + request("/deaf"))
    stuff(uploading, NOISE, 1 << 30)
    kill(uploading)


def download_without_reading(port, count):
    for opening in openings(port) * count:
        held.append(offer(connect(), opening))
        assert held[-1].recv(1)


def hold(count, text):
    """`text` may have a place for the connection's number."""
    held.extend(offer(connect(), text.format(n).encode()) for n in range(count))


def upload_in_crumbs(port, count):
    """Leaves the proxy more chunks of one byte than it can soon pass on."""
    head = request(f"http://127.0.0.1:{port}/", "Transfer-Encoding: chunked", method="POST")
    uploads = [offer(connect(), head) for _ in range(count)]
    crumbs = b"1\r\na\r\n" * 100_000
    for upload in uploads:
        upload.send(crumbs)
    held.extend(uploads)


def fetch_unlisted(count):
    return sorted({fetch(f"host-{n}.test")[:12] for n in range(count)})


def let_go():
    while held:
        kill(held.pop())


if __name__ == "__main__":
    allow_many_sockets()
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)
