"""Who may talk to the server."""

import fcntl
import http.server
import os
import re
import sys
import threading

import pytest
from harness import PATH, User, wait_until
from web_client import bearer, events, follow_link, send, status

GUARDED = ["/api/runs", "/api/events", "/api/plugins"]


@pytest.fixture
def server(user):
    return user.serve()


def state(user):
    return user.home / ".local/state/opendevhub"


@pytest.mark.parametrize("path", GUARDED)
def test_every_route_needs_a_credential(server, path):
    assert status(server, path, bearer(server.token)) == 200
    assert status(server, path, follow_link(server)) == 200
    for headers in [{}, bearer(""), bearer("0" * 64), bearer(server.token[:-1])]:
        assert status(server, path, headers) == 401
    assert status(server, f"{path}?token={server.token}") == 401


def test_other_spellings_and_unknown_routes_are_denied_by_default(server):
    for path in ["//api/runs", "/%61pi/runs", "/api/runs/", "/api/runs/1", "/api/new", "/new"]:
        assert status(server, path) == 401, path
    for path in ["/app.js/../api/runs", "/api%2fruns", "/%2e%2e/x", "/api/runs%00", "/%zz"]:
        assert status(server, path) == 400, path
    assert status(server, "/", method="POST") == 401
    assert status(server, "/api/new", bearer(server.token)) == 404
    assert status(server, "/api/runs", bearer(server.token), method="DELETE") == 405


@pytest.mark.parametrize("path", ["/", "/app.js", "/api/runs"])
def test_foreign_hosts_and_origins_are_refused_even_with_the_token(server, path):
    token, own = bearer(server.token), f"localhost:{server.port}"
    assert status(server, path, token | {"Host": own, "Origin": f"http://{own}"}) == 200
    for host in [f"rebound.example:{server.port}", "localhost:1", "localhost", ""]:
        assert status(server, path, token | {"Host": host}) == 421
    for origin in ["http://localhost:1", "https://a.example", "null", ""]:
        assert status(server, path, token | {"Origin": origin}) == 403


def test_the_link_sets_a_cookie_and_leaves_the_token_behind(server):
    with send(server, f"/?token={server.token}") as response:
        assert "HttpOnly; SameSite=Strict" in response.getheader("Set-Cookie")
        assert server.token not in str(response.headers)
    with send(server, "/?token=wrong") as response:
        assert (response.status, response.getheader("Set-Cookie")) == (401, None)
        assert b"odh open" in response.read()


def test_the_cookie_alone_opens_nothing(server):
    browser = follow_link(server)
    cookie = {"Cookie": browser["Cookie"]}
    value = browser["Cookie"].split("=")[1]
    for extra in [{}, {"X-Odh-Key": value}, bearer(value)]:
        assert status(server, "/api/runs", cookie | extra) == 401
    assert status(server, "/api/runs", {"X-Odh-Key": browser["X-Odh-Key"]}) == 401
    for path in ["/", "/app.js", f"/?token={value}", f"/?ticket={value}", "/challenge?nonce=key"]:
        with send(server, path, cookie) as response:
            reply = str(response.headers) + response.read().decode()
        assert browser["X-Odh-Key"] not in reply and server.token not in reply


def test_two_servers_and_other_apps_can_share_a_cookie_jar(server, scratch):
    neighbour = User(scratch / "neighbour")
    try:
        mine, theirs = follow_link(server), follow_link(neighbour.serve())
    finally:
        neighbour.close()
    assert mine["Cookie"].split("=")[0] != theirs["Cookie"].split("=")[0]
    jar = {"Cookie": f"app={'x' * 20000}; {theirs['Cookie']}; {mine['Cookie']}"}
    assert status(server, "/api/runs", mine | jar) == 200
    assert status(server, "/api/runs", theirs | jar) == 401


def test_the_token_is_private_and_survives_a_restart(user, server):
    assert all(path.stat().st_mode & 0o077 == 0 for path in [state(user), *state(user).iterdir()])
    server.process.terminate()
    server.process.wait()
    assert user.serve().token == server.token


@pytest.mark.parametrize("damage", [lambda f: f.write_text(""), lambda f: f.chmod(0o644)])
def test_a_bad_token_file_lets_nobody_in_until_it_is_reset(user, server, damage):
    damage(state(user) / "access-token")
    assert status(server, "/api/runs", bearer(server.token)) == 401
    assert status(server, "/?token=") == 401
    assert "odh token --reset" in user.odh("open", "--no-open").stderr
    assert user.odh("token", "--reset").returncode == 0
    assert user.odh("open", "--no-open").returncode == 0


def test_a_reset_takes_effect_at_once_and_closes_streams(user, server):
    browser = follow_link(server)
    with send(server, "/api/events", browser) as stream:
        assert stream.status == 200
        printed = user.odh("token", "--reset").stdout
        assert status(server, "/api/runs", browser) == 401
        assert status(server, "/api/runs", bearer(server.token)) == 401
        assert list(events(stream)) == []
    token = re.search(rf"http://localhost:{server.port}/\?token=(\w+)", printed)[1]
    assert status(server, "/api/runs", follow_link(server, token)) == 200


def test_open_prints_the_link_only_while_the_server_runs(user, server):
    assert server.link in user.odh("open", "--no-open").stdout
    server.process.kill()
    server.process.wait()
    result = user.odh("open", "--no-open")
    assert (result.returncode, result.stdout) == (1, "")
    assert "not running" in result.stderr


def test_open_is_not_fooled_by_a_relay_to_the_real_server(user, server):
    seen = []

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.path + str(self.headers))
            with send(server, self.path) as real:
                self.send_response(real.status)
                self.end_headers()
                self.wfile.write(real.read())

    with http.server.HTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.handle_request, daemon=True).start()
        (state(user) / "server.lock").unlink()
        with open(state(user) / "server.lock", "w") as record:
            fcntl.lockf(record, fcntl.LOCK_EX, 1, 2 + relay.server_port)
            result = user.odh("open", "--no-open")
    assert (result.returncode, result.stdout) == (1, "")
    assert "is not your odh" in result.stderr
    assert len(seen) == 1 and server.token not in seen[0]


def launched_path(user, server):
    """Runs `odh open` with a launcher that records its arguments."""
    record = user.home / "launched"
    user.write(user.home / "bin/xdg-open", f'#!/bin/sh\necho "$@" > {record}\n').chmod(0o755)
    assert user.odh("open", env={"PATH": f"{user.home}/bin:{PATH}"}).returncode == 0
    link = wait_until(lambda: record.exists() and record.read_text().strip())
    return link.removeprefix(f"http://localhost:{server.port}")


def test_the_launcher_is_never_the_workspaces_but_may_be_the_home_folders(user, server):
    record = user.home / "launched"
    for folder in (user.workspace, user.home):
        user.write(folder / "bin/xdg-open", f"#!/bin/sh\necho {folder} >{record}\n").chmod(0o755)
    for cwd, first in ((user.workspace, user.workspace), (user.home, user.home)):
        user.write(record)
        env = {"PATH": f"{first}/bin:{user.home}/bin:{PATH}"}
        assert user.odh("open", env=env, cwd=cwd).returncode == 0
        assert wait_until(record.read_text) == f"{user.home}\n"


def test_the_launcher_gets_a_ticket_that_works_once(user, server):
    path = launched_path(user, server)
    assert server.token not in path
    assert [status(server, path), status(server, path)] == [303, 401]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as a second user")
def test_a_ticket_is_useless_to_another_user(user, server):
    path = launched_path(user, server)
    script = (
        f"import http.client as h; c = h.HTTPConnection('127.0.0.1', {server.port});"
        f"c.request('GET', '{path}'); print(c.getresponse().status)"
    )
    assert user.call([sys.executable, "-c", script], user=65534, cwd="/").stdout == "401\n"
    assert status(server, path) == 303
