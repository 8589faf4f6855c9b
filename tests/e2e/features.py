"""Dev Container features, and servers for them in an engine's namespace."""

import hashlib
import io
import json
import select
import socket
import ssl
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from environments import CONFIG, approve, report
from harness import need

# Leaves a line with what the feature was given.
INSTALL = """#!/bin/sh
echo "{name} $VERSION $MY_FLAG $_REMOTE_USER $_REMOTE_USER_HOME $_CONTAINER_USER $TOOLS" \\
  >>/installed
"""


def files_of(name, **metadata):
    options = {
        "version": {"type": "string", "default": "usual"},
        "my-flag": {"type": "boolean", "default": False},
    }
    metadata = {"id": name, "name": name, "version": "1.0.0", "options": options} | metadata
    return {
        "devcontainer-feature.json": json.dumps(metadata),
        "install.sh": INSTALL.format(name=name),
    }


def write_feature(user, folder, **metadata):
    for name, text in files_of(str(folder).rpartition("/")[2], **metadata).items():
        user.write(f"{folder}/{name}", text)


def publish(user, registry, namespace, **features):
    """With the reference CLI."""
    folder = user.root / "published" / namespace
    for name, metadata in features.items():
        write_feature(user, folder / name, **metadata)
    done = user.devcontainer("features", "publish", str(folder), "-r", registry, "-n", namespace)
    assert done.returncode == 0, done.stderr


def tarball(name, **metadata):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, text in files_of(name, **metadata).items():
            entry = tarfile.TarInfo(f"./{path}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()


def manifest(layer):
    config = {"mediaType": "application/vnd.devcontainers"}
    return json.dumps({"config": config, "layers": [{"digest": digest(layer)}]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.seen.append(self)
        answer = self.server.pages.get(self.path.partition("?")[0], (404, {}))
        answer = answer(self) if callable(answer) else answer
        status, headers, body = (200, {}, answer) if isinstance(answer, bytes) else (*answer, b"")
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def do_CONNECT(self):
        """As a company's proxy, which leads every name to the loopback port that is asked for."""
        self.server.seen.append(self)
        with self.server.engine.network():
            origin = socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2])))
        with origin:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {origin: self.connection, self.connection: origin}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves `pages`: bytes, a status with headers, or a function that gives either."""

    def __init__(self, user, secure=False):
        with user.engine.network():
            super().__init__(("127.0.0.1", 0), Handler)
        self.engine, self.pages, self.seen = user.engine, {}, []
        self.host = f"localhost:{self.server_port}"
        self.url = f"{'https' if secure else 'http'}://{self.host}"
        if secure:
            self.socket = self.trusted_by(user).wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @staticmethod
    def trusted_by(user):
        key, certificate = user.root / "key.pem", user.root / "certificate.pem"
        subprocess.run(
            [need("openssl"), *"req -x509 -nodes -newkey ec -subj /CN=localhost".split()]
            + ["-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", key, "-out", certificate]
            + ["-addext", "subjectAltName=DNS:localhost,DNS:features.test"],
            check=True,
            capture_output=True,
        )
        user.env["NODE_EXTRA_CA_CERTS"] = str(certificate)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        return context


def write_config(user, **settings):
    return user.write(CONFIG, json.dumps(settings))


def merged(user, **options):
    done = user.odh("review", "--resolved", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["merged"]


def bring_up(user, command="up"):
    """Approves the config if it needs that. Returns the container's id."""
    if user.odh("review").returncode == 3:
        approve(user)
    return report(user, command)["container"]
