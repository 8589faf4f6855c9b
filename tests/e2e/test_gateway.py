"""Real OpenCode of both versions, each under its environment's host name."""

import http.client
import json
import subprocess
from urllib.parse import urlsplit

import pytest
from environments import Api, inside, ok, report
from harness import ROOT, missing, need, wait_until
from hosted import Hosted, agent_when
from terminals import Screen, open_socket
from web_client import send


class Visitor:
    """One who has followed the dashboard's link to an environment."""

    def __init__(self, api, name):
        self.api, self.name, self.cookie = api, name, ""
        link = urlsplit(api("POST", f"environments/{name}/open")["url"])
        self.host = link.netloc
        with self.send(f"{link.path}?{link.query}") as response:
            self.cookie = response.getheader("Set-Cookie").split(";")[0]

    def send(self, path, method="GET", body=None, **more):
        headers = {"Host": self.host, "Origin": f"http://{self.host}", "Cookie": self.cookie}
        headers |= {"Content-Type": "application/json", "X-Opencode-Ticket": "1"} | more
        with self.api.user.engine.network():
            return send(self.api.server, path, headers, method, body and json.dumps(body))

    def status(self, path, **more):
        with self.send(path, **more) as response:
            return response.status

    def post(self, path, body):
        with self.send(path, "POST", body) as response:
            assert response.status == 200, response.read()
            answer = json.load(response)
            return answer.get("data", answer)


def start(user, version, folder, **settings):
    with Hosted(user, version) as hosted:
        hosted.describe(folder, **settings)
        return report(user, "up", folder)["id"]


def use_its_api(visitor, prefix):
    """An event stream, a body over the limit of odh's own API, and a WebSocket."""
    with visitor.send(f"{prefix}/event") as stream:
        assert stream.getheader("Content-Type").startswith("text/event-stream")
        talk = visitor.post(f"{prefix}/session", {"title": "x" * 100_000})
        assert len(talk["title"]) == 100_000
        assert any(talk["id"].encode() in line for line in stream)

    pty = f"{prefix}/pty/" + visitor.post(f"{prefix}/pty", {"command": "/bin/sh"})["id"]
    ticket = visitor.post(f"{pty}/connect-token", {})["ticket"]
    host = urlsplit(f"//{visitor.host}").hostname
    socket = open_socket(visitor.api, f"{pty}/connect?ticket={ticket}", host, cookie=visitor.cookie)
    socket.send("echo $((6 * 7))=answer\n")
    seen = b""
    while b"42=answer" not in seen:
        seen += socket.recv_data()[1]
    socket.shutdown()


def use_a_browser(api, names):
    """False if there is none."""
    argv = [need("node"), ROOT / "tests/browser/open_environment.mjs", api.server.link, *names]
    with api.user.engine.network():
        result = subprocess.run(argv, capture_output=True, text=True, timeout=300)
    assert result.returncode in (0, 77), result.stderr
    return result.returncode == 0


@pytest.fixture
def visitors(docker_user):
    """Of an environment with V1, and of one with V2."""
    names = [start(docker_user, version, f"v{version}") for version in (1, 2)]
    api = Api(docker_user)
    both = [Visitor(api, name) for name in names]
    wait_until(lambda: all(it.status("/api/odh/workspace") == 303 for it in both), 120)
    return both


def test_each_cookie_drives_its_own_opencode_and_no_other(visitors):
    v1, v2 = visitors
    api = v1.api
    use_its_api(v1, "")
    use_its_api(v2, "/api")
    assert v1.status("/session") == 200 and v1.status("/session", Cookie=v2.cookie) == 401
    assert v1.status("/session", Origin=f"http://{v2.host}") == 403
    own = f"localhost:{api.server.port}"
    assert v1.status("/api/runs", Host=own, Origin=f"http://{own}") == 401
    api("POST", f"environments/{'0' * 12}/open", status=404)
    api("POST", f"environments/{v1.name}/open", {"path": "elsewhere"}, 400)
    browsed = use_a_browser(api, [v1.name, v2.name])

    ok(api.user, "stop", "v1")
    wait_until(lambda: v1.status("/session") == 503)
    assert v2.status("/api/session") == 200
    ok(api.user, "token", "--reset")
    assert v2.status("/api/session") == 401
    if not browsed:
        missing("Chromium")


def test_opencode_terminals_and_ports_work_after_the_server_was_killed(docker_user):
    user = docker_user
    name = start(user, 2, ".", forwardPorts=[3000])
    here = f"environments/{name}"
    user.write("site/index.html", "the app")
    inside(user, "httpd -p 127.0.0.1:3000 -h site")

    def use_all(api):
        agent_when(api, "ready")
        assert api("GET", f"{here}/terminals") == {"terminals": []}
        made = api("POST", f"{here}/terminals", {"rows": 24, "columns": 80})
        screen = Screen(api, f"{here}/terminals/{made['id']}")
        screen.type("sh -c 'echo $((6 * 7)) go; exec sleep 600'\n")
        screen.until("42 go")
        screen.socket.shutdown()
        wait_until(
            lambda: [it["local"] for it in api("GET", f"{here}/ports")["forwarded"]] == [3000]
        )
        app = http.client.HTTPConnection("127.0.0.1", 3000, timeout=20)
        with user.engine.network():
            app.request("GET", "/")
        assert app.getresponse().read() == b"the app"
        app.close()
        return Visitor(api, name)

    first = Api(user)
    talk = use_all(first).post("/api/session", {"title": "kept"})["id"]
    opencode = inside(user, "netstat -ltnp | grep LISTEN | sort")
    first.server.process.kill()
    first.server.process.wait()
    wait_until(lambda: "sleep 600" not in inside(user, "ps"))

    assert use_all(Api(user)).status(f"/api/session/{talk}") == 200
    assert inside(user, "netstat -ltnp | grep LISTEN | sort") == opencode
