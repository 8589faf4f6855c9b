"""A plain HTTP client for the server under test."""

import http.client
import json
import socket

from openapi import check_event, check_reply


def send(server, path, headers=None, method="GET", body=None):
    """Returns the response with its body unread."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=90)
    connection.request(method, path, body, {"Connection": "close"} | (headers or {}))
    return connection.getresponse()


def status(server, path, headers=None, **options):
    with send(server, path, headers, **options) as response:
        return response.status


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def call(server, method, path, body=None, status=200):
    text = None if body is None else json.dumps(body)
    with send(server, path, bearer(server.token), method, text) as response:
        answer = json.load(response)
        assert response.status == status, answer
    check_reply(method, path, status, answer)
    return answer


def api(server, path):
    return call(server, "GET", path)


def follow_link(server, token=None):
    """The two headers that a browser sends once it has followed the link."""
    with send(server, f"/?token={token or server.token}") as response:
        assert response.status == 303
        return {
            "Cookie": response.getheader("Set-Cookie").split(";")[0],
            "X-Odh-Key": response.getheader("Location").removeprefix("/#key="),
        }


def events(stream):
    """Yields (topic, data) until the stream closes."""
    for line in stream:
        if line.startswith(b"event: "):
            event = line[7:].strip().decode(), json.loads(next(stream).removeprefix(b"data: "))
            check_event(*event)
            yield event


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=20)


def exchange(server, raw):
    """Sends raw bytes, and returns all that comes back."""
    with connect(server) as connection:
        connection.sendall(raw)
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile("rb").read()
