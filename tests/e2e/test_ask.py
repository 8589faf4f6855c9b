"""Approvals through odh run. Names under .test go to an upstream proxy that the test starts."""

import json
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import need, wait_until


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"fetched {self.path}".encode())


@pytest.fixture
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=["server", "no server"])
def asking(request, user, upstream):
    user.configure(sandbox={"unlisted_domains": "ask", "upstream_proxy": upstream})
    if request.param == "server":
        user.serve()
    return user


def fetch(user):
    return user.start(user.odh_argv("run", "--", need("curl"), "-s", "http://a.test/"))


def output(process):
    return process.communicate(timeout=60)[0]


def listed(user, what):
    return json.loads(user.odh("approvals", "list", "--json").stdout)[what]


def answer(user, choice):
    (question,) = wait_until(lambda: listed(user, "questions"))
    assert question["changes"] == [{"key": "host", "value": "a.test:80"}]
    assert user.odh("approvals", "answer", question["id"], choice).returncode == 0


def test_once_deny_and_always(asking):
    for choice, result in [("once", "fetched"), ("deny", "user denied it"), ("always", "fetched")]:
        run = fetch(asking)
        answer(asking, choice)
        assert result in output(run)
    assert output(fetch(asking)) == "fetched http://a.test/"
    assert [it["allowed"] for it in listed(asking, "decisions")] == [True, True, False, True]


def test_the_question_of_a_killed_run_goes_away(asking):
    run = fetch(asking)
    wait_until(lambda: listed(asking, "questions"))
    run.kill()
    wait_until(lambda: not listed(asking, "questions"))


def test_no_answer_is_a_denial(user, upstream):
    user.configure(
        sandbox={"unlisted_domains": "ask", "upstream_proxy": upstream},
        plugin={"manual": {"timeout_seconds": 0.1}},
    )
    assert "nobody answered" in output(fetch(user))


def test_a_projects_domain_works_only_once_approved(user, upstream):
    user.configure(sandbox={"upstream_proxy": upstream})
    user.write(".odh.json", '{"sandbox": {"domains": ["a.test"]}}')
    out, err = fetch(user).communicate(timeout=60)
    assert "blocked a.test" in out and "odh review" in err
    user.odh(
        "approve", "--fingerprint", json.loads(user.odh("review", "--json").stdout)["fingerprint"]
    )
    assert fetch(user).communicate(timeout=60) == ("fetched http://a.test/", "")


def test_the_api_answers_and_revokes(user, upstream):
    user.configure(sandbox={"unlisted_domains": "ask", "upstream_proxy": upstream})
    server = user.serve()

    def call(method, path, body=None, token=server.token):
        url, headers = f"http://localhost:{server.port}/api/{path}", {
            "Authorization": f"Bearer {token}"
        }
        request = urllib.request.Request(url, json.dumps(body).encode(), headers, method=method)
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
        except urllib.error.HTTPError as error:
            return error.status

    run = fetch(user)
    path = "questions/{id}".format(**wait_until(lambda: listed(user, "questions"))[0])
    assert call("POST", path, {"answer": "always"}, token="wrong") == 401
    assert [call("POST", path, body) for body in ([], {"answer": "yes"})] == [400, 400]
    assert [call("POST", path, {"answer": "always"}) for _ in range(2)] == [200, 404]
    assert "fetched" in output(run)
    path = "approvals/{id}".format(**listed(user, "approvals")[0])
    assert [call("DELETE", path) for _ in range(2)] == [200, 404]
