"""Forwarded ports, host ports and usage, with real containers."""

import http.client
import json
import os
import socket
import socketserver
import ssl
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from environments import CONFIG, Api, approve, describe, inside, ok
from harness import need, wait_until
from web_client import events

# Shows the cookies that it gets, and sets two.
SHOW = """#!/bin/sh
printf 'Set-Cookie: odh_7777=planted\\r\\nSet-Cookie: app=2\\r\\n\\r\\n%s' "$HTTP_COOKIE"
"""


class Environment:
    """A running one, as its server shows it."""

    def __init__(self, api, folder="."):
        self.api, self.user = api, api.user
        path = str(self.user.workspace / folder)
        self.path = "environments/" + api("POST", "environments", {"path": path})["id"]
        ok(self.user, "up", folder)

    def ports(self):
        return self.api("GET", self.path + "/ports")

    def forwarded(self):
        def settled():
            found = self.ports()["forwarded"]
            return all(it["local"] or it["problem"] for it in found) and found

        return {it["port"]: it for it in wait_until(settled)}

    def connect(self, port, address="127.0.0.1"):
        with self.user.engine.network():
            return socket.create_connection((address, port), timeout=20)

    def get(self, port, path="/", address="127.0.0.1", **headers):
        connection = http.client.HTTPConnection("localhost", port)
        connection.sock = self.connect(port, address)
        connection.request("GET", path, headers=headers | {"Connection": "close"})
        return connection.getresponse()


def start_app(user, address):
    user.write("site/index.html", "the app")
    user.write("site/cgi-bin/show", SHOW).chmod(0o755)
    inside(user, f"httpd -p {address} -h site")


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.sendall(b"hello\n")
        while data := self.request.recv(1 << 16):
            self.request.sendall(data)
        self.request.sendall(b"bye\n")


@contextmanager
def service(user, port, handler=Echo):
    """Something of the user's, on the host's loopback."""

    class Server(socketserver.ThreadingTCPServer):
        allow_reuse_address = daemon_threads = True
        request_queue_size = 512

    with user.engine.network():
        server = Server(("127.0.0.1", port), handler)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()


def says(user, port):
    return inside(user, f"echo hi | nc 127.0.0.1 {port} 2>&1 || echo refused")


def test_an_app_on_the_loopback_is_reached_without_odhs_cookies(engine_user):
    user = engine_user
    describe(user, forwardPorts=[3000], portsAttributes={"3000": {"label": "App"}})
    it = Environment(Api(user))
    port = it.forwarded()[3000]
    local = port["local"]
    # The tests' rootless containers are on the host's network, where 3000 must stay the app's.
    assert (local == 3000) == (user.engine.kind != "rootless")
    assert (port["label"], port["url"]) == ("App", f"http://localhost:{local}/")
    with it.get(local) as response:
        assert response.status == 502 and b"Start the app" in response.read()

    start_app(user, "127.0.0.1:3000")
    cookies = "odh_7777=secret; app=1; __Host-ODH_x=secret"
    with it.get(local, "/cgi-bin/show", Cookie=cookies) as response:
        assert response.read() == b"app=1"
        assert response.headers.get_all("Set-Cookie") == ["app=2"]
    listeners = user.engine.run(["ss", "-Hltn", f"sport = {local}"]).stdout.splitlines()
    addresses = {line.split()[3].rpartition(":")[0].strip("[]") for line in listeners}
    assert "127.0.0.1" in addresses and addresses <= {"127.0.0.1", "::1"}
    for address in addresses:
        assert it.get(local, address=address).read() == b"the app"

    idle = it.api("GET", it.path + "/usage")
    inside(user, "(x=$(yes | head -c 30000000); while :; do :; done) >/dev/null 2>&1 &")

    def is_busy():
        now = it.api("GET", it.path + "/usage")
        return now["cpu_percent"] > 3 and now["memory_bytes"] > idle["memory_bytes"] + 20e6

    wait_until(is_busy)
    assert 0 < idle["memory_bytes"] < 30e6 and idle["memory_limit_bytes"] is None

    ok(user, "stop")
    wait_until(lambda: it.ports() == {"forwarded": [], "host_ports": []})
    it.api("GET", it.path + "/usage", status=409)
    it.api("POST", it.path + "/ports", {"port": 3000}, status=409)
    with pytest.raises(ConnectionRefusedError):
        it.connect(local)


def test_a_services_port_is_not_the_containers_and_a_low_one_says_why(docker_user):
    api = Api(docker_user)
    exact = {"81": {"requireLocalPort": True}}
    describe(docker_user, forwardPorts=[6000, "db:6000", 81], portsAttributes=exact)
    it = Environment(api)
    assert "below port 1024" in it.forwarded()[81]["problem"]
    left = api("DELETE", it.path + "/ports/6000")["forwarded"]
    assert [(port["host"], port["port"]) for port in left] == [("db", 6000), ("localhost", 81)]


def test_a_repository_gets_no_port_that_the_user_expects_elsewhere(docker_user):
    user = docker_user
    user.configure(project={"other": {"path": str(user.home / "other"), "host_ports": [5432]}})
    api = Api(user)
    dashboard = api.server.port
    exact = {"4000": {"requireLocalPort": True}}
    describe(
        user, forwardPorts=[7777, dashboard, 5432, 80, 3000, 3001, 4000], portsAttributes=exact
    )
    with service(user, 3000), service(user, 4000):
        it = Environment(api)
        ports = it.forwarded()
    assert ports.pop(dashboard)["local"] > dashboard
    local = {number: port["local"] for number, port in ports.items()}
    assert local == {7777: 7778, 5432: 5433, 80: 8080, 3000: 3002, 3001: 3001, 4000: None}
    assert "requireLocalPort" in ports[4000]["problem"]
    wait_until(lambda: it.forwarded()[4000]["local"] == 4000)
    user.configure(sandbox={"host_ports": [3001]})
    wait_until(lambda: it.forwarded()[3001]["local"] == 3003)

    start_app(user, "127.0.0.1:6000")
    with api.open("GET", "events") as stream:
        api("POST", it.path + "/ports", {"port": 6000})
        assert ("ports", {"id": it.path.split("/")[1]}) in events(stream)
    assert it.get(6000).read() == b"the app"
    # More than may be open at once: the rest wait, and commands do not.
    crowd = [it.connect(6000) for _ in range(250)]
    assert inside(user, "echo still here") == "still here\n"
    for connection in crowd:
        with connection, connection.makefile("rb") as reader:
            connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
            assert reader.read().endswith(b"the app")
    api("DELETE", it.path + "/ports/6000")
    with pytest.raises(ConnectionRefusedError):
        it.connect(6000)
    api("DELETE", it.path + "/ports/6000", status=404)
    for port in (0, 65536, "80", 1.5, None):
        api("POST", it.path + "/ports", {"port": port}, status=400)
    api("GET", "environments/none/ports", status=404)


def test_host_ports_follow_the_users_config(docker_user):
    user = docker_user
    api = Api(user)
    dashboard = api.server.port
    user.configure(environments={"host_ports": [5432, dashboard]})
    # This one leads back out through the host port, which tests both directions at once.
    wait = "until echo | nc 127.0.0.1 5432; do sleep 0.1; done"
    describe(user, forwardPorts=[5432], runArgs=["--memory=256m"], postCreateCommand=wait)
    approve(user)
    with service(user, 5432):
        it = Environment(api)
    assert it.forwarded()[5432]["local"] == 5433
    assert api("GET", it.path + "/usage")["memory_limit_bytes"] == 256 << 20
    with service(user, 5432), service(user, 5500):
        wait_until(lambda: says(user, 5432) == "hello\nhi\nbye\n")
        assert "refused" in says(user, 5500) and "refused" in says(user, dashboard)
        problems = {port["port"]: port["problem"] for port in it.ports()["host_ports"]}
        assert problems[5432] is None and "dashboard's port" in problems[dashboard]

        def echoes(size):
            data = b"\0" + os.urandom(size)
            with it.connect(5433) as pipe, pipe.makefile("rb") as reader:
                assert reader.readline() == b"hello\n"
                threading.Thread(
                    target=lambda: (pipe.sendall(data), pipe.shutdown(socket.SHUT_WR))
                ).start()
                return reader.read() == data + b"bye\n"

        with ThreadPoolExecutor(20) as pool:
            assert all(pool.map(echoes, [8 << 20] + [1000] * 300))

        with it.connect(5433) as held:
            assert held.recv(6) == b"hello\n"
            user.configure(environments={"host_ports": [5500]})
            assert held.recv(1) == b""
        wait_until(lambda: says(user, 5500) == "hello\nhi\nbye\n")
        assert "refused" in says(user, 5432)

        api.server.process.kill()
        api.server.process.wait()
        Api(user)
        wait_until(lambda: says(user, 5500) == "hello\nhi\nbye\n")


def test_tls_passes_only_for_names_without_odhs_cookies(docker_user):
    user = docker_user
    pem = user.root / "site.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=app".split()
    subprocess.run([need("openssl"), *request, "-keyout", pem, "-out", pem], capture_output=True)
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl._create_unverified_context()
    server.load_cert_chain(pem)

    class Secure(socketserver.BaseRequestHandler):
        def handle(self):
            with server.wrap_socket(self.request, server_side=True) as secured:
                secured.sendall(b"secure")

    user.configure(environments={"host_ports": [4443]})
    describe(user, forwardPorts=[4443], otherPortsAttributes={"protocol": "https"})
    it = Environment(Api(user))
    assert it.forwarded()[4443]["url"] == "https://app.localhost:4444/"
    wait_until(lambda: ":4443" in inside(user, "netstat -ltn"))

    def visit(name):
        with client.wrap_socket(it.connect(4444), server_hostname=name) as secured:
            return secured.recv(6)

    with service(user, 4443, Secure):
        for name in ("localhost", "LocalHost.", "0123456789ab.localhost", "127.0.0.1"):
            with pytest.raises(ssl.SSLError, match="unrecognized name"):
                visit(name)
        assert "app.localhost" in it.forwarded()[4443]["problem"]
        for name in ("app.localhost", "shop.app.localhost", "shop.test"):
            assert visit(name) == b"secure"
        assert it.forwarded()[4443]["problem"] is None


def test_another_service_is_reached_by_its_name(docker_user):
    user = docker_user
    assert user.engine.compose
    image = {"image": user.engine.busybox, "stop_grace_period": "0s"}
    serve = "echo the service >/tmp/index.html; exec httpd -f -p 8000 -h /tmp"
    services = {
        "app": image | {"command": "sleep 600"},
        "web": image | {"command": ["sh", "-c", serve]},
    }
    user.write(".devcontainer/compose.yml", json.dumps({"services": services}))
    settings = {"dockerComposeFile": "compose.yml", "service": "app", "workspaceFolder": "/tmp"}
    user.write(CONFIG, json.dumps(settings | {"forwardPorts": ["web:8000"]}))
    approve(user)
    it = Environment(Api(user))
    assert it.forwarded()[8000]["host"] == "web"
    wait_until(lambda: it.get(8000).read() == b"the service\n")


def test_a_container_that_reaches_the_dashboard_cannot_use_it(docker_user):
    user = docker_user
    api = Api(user)
    port = api.server.port
    describe(user, runArgs=["--network=host", "--add-host=host.docker.internal:127.0.0.1"])
    approve(user)
    ok(user, "up")

    def status(host, *more):
        head = "\r\n".join(["GET /api/runs HTTP/1.1", f"Host: {host}:{port}", *more, "", ""])
        return inside(user, f"nc host.docker.internal {port}", input=head).split()[1]

    assert status("host.docker.internal") == "421"
    assert status("localhost") == "401"
    assert status("localhost", f"Authorization: Bearer {api.server.token}") == "200"


def test_a_container_on_the_hosts_network_cannot_listen_in(docker_user):
    user = docker_user

    def has_raw_sockets():
        approve(user)
        ok(user, "rebuild")
        capabilities = int(inside(user, "grep CapBnd /proc/self/status").split()[1], 16)
        assert capabilities != 0
        return bool(capabilities >> 13 & 1)

    describe(user, runArgs=["--network=host"])
    assert not has_raw_sockets()
    describe(user, runArgs=["--network=host"], capAdd=["NET_RAW"])
    assert has_raw_sockets()

    assert user.engine.compose
    app = {"image": user.engine.busybox, "command": "sleep 600", "network_mode": "host"}
    user.write(".devcontainer/compose.yml", json.dumps({"services": {"app": app | {"init": True}}}))
    settings = {"dockerComposeFile": "compose.yml", "service": "app", "workspaceFolder": "/tmp"}
    user.write(CONFIG, json.dumps(settings))
    assert not has_raw_sockets()
