"""What a user of environments does, for an engines.EngineUser."""

import json
import socket

from openapi import check_reply
from web_client import bearer, send

CONFIG = ".devcontainer/devcontainer.json"


def describe(user, folder=".", **settings):
    """Writes a devcontainer.json, for the smallest image unless it names another."""
    return user.write(f"{folder}/{CONFIG}", json.dumps({"image": user.engine.busybox} | settings))


def ok(user, *args, **options):
    result = user.odh(*args, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def report(user, *args, status=0):
    result = user.odh(*args, "--json")
    assert result.returncode == status, result.stdout + result.stderr
    return json.loads(result.stdout)


def inside(user, script, **options):
    return ok(user, "exec", "--", "sh", "-ec", script, **options)


def approve(user, *folder):
    """Approves the settings as they are, which must need it."""
    return report(
        user,
        "approve",
        *folder,
        "--fingerprint",
        report(user, "review", *folder, status=3)["fingerprint"],
    )


def states(user):
    return [it["state"] for it in report(user, "ls")["environments"]]


class Api:
    """A server in the engine's namespace."""

    def __init__(self, user):
        self.user, self.server = user, user.serve()

    def open(self, method, path, body=None):
        headers = bearer(self.server.token) | {"Content-Type": "application/json"}
        with self.user.engine.network():
            return send(
                self.server,
                "/api/" + path,
                headers,
                method,
                None if body is None else json.dumps(body),
            )

    def __call__(self, method, path, body=None, status=200):
        with self.open(method, path, body) as response:
            answer = json.load(response)
            assert response.status == status, answer
        check_reply(method, "/api/" + path, status, answer)
        return answer

    def forwarded_page(self, environment, path):
        """The raw reply at its first forwarded port; empty while that is not open."""
        forwarded = self("GET", environment + "/ports")["forwarded"]
        if not forwarded or not forwarded[0]["local"]:
            return b""
        with self.user.engine.network():
            connection = socket.create_connection(("127.0.0.1", forwarded[0]["local"]), 20)
        with connection, connection.makefile("rb") as reader:
            connection.sendall(f"GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
            return reader.read()


def links_of(user):
    return list(user.home.glob(".local/state/opendevhub/environments/*/link-*"))
