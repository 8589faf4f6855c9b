"""The webhook approval plugin, against servers on loopback."""

import hashlib
import hmac
import json
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import free_port, need

SECRET = "only we know"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.headers, body))
        self.server.may_answer.wait()
        status, answer = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", len(answer))
        self.end_headers()
        self.wfile.write(answer.encode())


@pytest.fixture
def hook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.reply = [], (200, '{"verdict": "allow"}')
        server.may_answer = threading.Event()
        server.may_answer.set()
        server.url = f"http://127.0.0.1:{server.server_port}/decide?team=a"
        server.start = threading.Thread(target=server.serve_forever, args=(0.01,)).start
        yield server
        server.may_answer.set()
        server.shutdown()


def review(user, approval=("webhook",), **settings):
    plugin = {"webhook": {"secret": SECRET} | settings}
    user.configure(plugins={"approval": approval}, plugin=plugin)
    user.write(".odh.json", '{"sandbox": {"host_ports": [1]}}')
    return json.loads(user.odh("review", "--json").stdout)


def test_the_call_is_signed_and_describes_the_request(user, hook):
    hook.start()
    found = review(user, url=hook.url)
    assert not found["needs_approval"]
    ((path, headers, body),) = hook.calls
    stamp = headers["X-Odh-Timestamp"]
    signature = hmac.new(SECRET.encode(), f"{stamp}.".encode() + body, hashlib.sha256)
    assert headers["X-Odh-Signature"] == f"sha256={signature.hexdigest()}"
    assert abs(int(stamp) - time.time()) < 300 and path == "/decide?team=a"
    request = json.loads(body)
    assert len(request.pop("id")) == 32 and request.pop("kind") == "project"
    assert request == {key: found[key] for key in ("project", "fingerprint", "changes")}


@pytest.mark.parametrize(
    "reply, reason",
    [
        ((200, '{"verdict": "deny", "reason": "not today"}'), "denied it (not today)"),
        ((200, '{"verdict": "ask"}'), "not approved yet"),
        ((200, '{"verdict": "abstain"}'), "no plugin"),
        ((200, '{"verdict": "yes"}'), "is not allow"),
        ((200, "allow"), "JSON object"),
        ((200, '{"verdict": "allow"}' + " " * 70_000), "limit"),
        ((302, '{"verdict": "allow"}'), "answered 302"),
    ],
    ids=range(7),
)
def test_nothing_but_allow_allows(user, hook, reply, reason):
    hook.start()
    hook.reply = reply
    found = review(user, url=hook.url)
    assert found["needs_approval"] and reason in found["reason"]


def test_silence_and_bad_settings_deny(user, hook):
    hook.start()
    hook.may_answer.clear()
    for settings, reason in [
        (dict(url=hook.url, timeout_seconds=0.2), "timed out"),
        (dict(url=f"http://127.0.0.1:{free_port()}"), "cannot connect"),
        (dict(url=hook.url, secret=""), "secret"),
        (dict(url="ftp://127.0.0.1"), "url"),
    ]:
        found = review(user, ["manual", "webhook"], **settings)
        assert found["needs_approval"] and reason in found["reason"]


def test_https_needs_a_trusted_certificate_for_that_host(user, hook, scratch):
    certificate, key = str(scratch / "certificate.pem"), str(scratch / "key.pem")
    subprocess.run(
        [need("openssl"), *"req -x509 -newkey ed25519 -nodes -subj /CN=hook".split()]
        + ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    hook.socket = context.wrap_socket(hook.socket, server_side=True)
    hook.start()

    named, numbered = (f"https://{host}:{hook.server_port}" for host in ("localhost", "127.0.0.1"))
    for settings in (dict(url=named), dict(url=numbered, ca_file=certificate)):
        assert "certificate verify failed" in review(user, **settings)["reason"]
    assert hook.calls == []
    assert not review(user, url=named, ca_file=certificate)["needs_approval"]


def test_the_doctor_finds_a_webhook_that_cannot_start(user):
    for settings, status in [({}, "failed"), ({"secret": SECRET}, "ok")]:
        plugin = {"webhook": {"url": "http://127.0.0.1"} | settings}
        user.configure(plugins={"approval": ["webhook"]}, plugin=plugin)
        checks = json.loads(user.odh("doctor", "--json").stdout)["checks"]
        assert [it["status"] for it in checks if it["name"] == "approvals"] == [status]
