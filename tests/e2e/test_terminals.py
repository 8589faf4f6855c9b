"""Terminals, from a WebSocket client to a shell in a real container."""

import hashlib
import re

import pytest
import websocket
from environments import Api, describe, inside, ok, report
from harness import wait_until
from terminals import Screen, as_browser, open_socket
from web_client import events

SIZE = {"rows": 24, "columns": 80}


def start(user, **settings):
    """A server, and the path of the terminals of a running environment."""
    describe(user, **settings)
    api = Api(user)
    return api, f"environments/{report(user, 'up', '--no-agent')['id']}/terminals"


def new(api, terminals):
    return f"{terminals}/{api('POST', terminals, SIZE)['id']}"


def test_it_is_the_users_shell_and_survives_a_reload(engine_user):
    user = engine_user
    api, terminals = start(user, image=user.engine.glibc, remoteUser="dev", remoteEnv={"A": "b"})
    with api.open("GET", "events") as stream:
        terminal = new(api, terminals)
        assert ("terminals", {"id": terminals.split("/")[1]}) in events(stream)
    first = Screen(api, terminal)
    assert first.socket.getsubprotocol() == "odh"
    first.type("kept=é; echo $0 $(id -un) $PWD $A $TERM $(stty size).\n")
    first.until(r"/bin/bash dev /workspaces/project b xterm-256color 24 80\.")
    first.socket.shutdown()

    second, third = Screen(api, terminal), Screen(api, terminal)
    assert second.replayed > 0
    second.until("24 80")
    second.order(resize={"rows": 30, "columns": 100})
    second.type("echo $kept $(stty size); exit 7\n")
    for screen in (second, third):
        screen.until("é 30 100")
        assert (screen.status(), screen.closing_code()) == (7, 1000)
    assert api("GET", terminals) == {"terminals": []}
    assert Screen(api, terminal).status() == 7


def test_floods_in_both_directions_lose_nothing(docker_user):
    api, terminals = start(docker_user)
    terminal = new(api, terminals)
    screen = Screen(api, terminal)
    screen.type("seq 500000; echo $((6 * 7)) done\n")
    numbers = re.findall(r"^(\d+)\r$", screen.until("42 done"), re.M)
    assert numbers == [str(number + 1) for number in range(500000)]

    pasted = "".join(f"line {number}\n" for number in range(100000))
    screen.type("echo $((6 * 7)) go; md5sum\n")
    screen.until("42 go")
    screen.type(pasted + "\x04")
    screen.until(hashlib.md5(pasted.encode()).hexdigest())

    screen.type("yes\n")
    screen.socket.settimeout(1)
    held = 0
    with pytest.raises(websocket.WebSocketTimeoutException):
        while held <= 256 << 10:
            held += len(screen.socket.recv())
    assert held > 128 << 10
    screen.socket.settimeout(20)
    screen.order(ack=held)
    screen.type("\x03")
    assert len(screen.until("# ")) < 4 << 20

    screen.socket.shutdown()
    unwatched = Screen(api, terminal)
    unwatched.type("seq 500000; touch /tmp/through\n")
    unwatched.until("1000")
    unwatched.socket.shutdown()
    inside(docker_user, "until [ -e /tmp/through ]; do sleep 0.1; done")
    late = Screen(api, terminal)
    assert 128 << 10 < late.replayed <= 256 << 10
    late.until("500000")
    api.server.process.terminate()
    assert api.server.process.wait(20) == 0


def test_who_may_attach_and_how_terminals_end(docker_user):
    user = docker_user
    api, terminals = start(user)
    terminal, browser = new(api, terminals), as_browser(api)
    name = terminals.split("/")[1]
    path = f"/api/{terminal}/socket"
    for where, options, status in [
        (path, browser | {"cookie": None}, 401),
        (path, browser | {"subprotocols": ["odh"]}, 401),
        (path, browser | {"origin": f"http://{name}.localhost:{api.server.port}"}, 403),
        (path.replace(name, "0" * 12), browser, 404),
    ]:
        with pytest.raises(websocket.WebSocketBadStatusException, match=str(status)):
            open_socket(api, where, **options)
    api("GET", f"{terminal}/socket", status=400)
    api("GET", terminals.replace(name, "0" * 12), status=404)
    assert "rows" in api("POST", terminals, SIZE | {"rows": 0}, status=400)["error"]
    confused = Screen(api, terminal)
    confused.order(resize="large")
    assert confused.closing_code() == 1008

    screen = Screen(api, terminal)
    screen.type("sh -c 'echo $((6 * 7)) go; exec sleep 600'\n")
    screen.until("42 go")
    api("DELETE", terminal)
    assert screen.status() == 129
    wait_until(lambda: "sleep 600" not in inside(user, "ps"))

    opened = [new(api, terminals) for _ in range(16)]
    assert [f"{terminals}/{it['id']}" for it in api("GET", terminals)["terminals"]] == opened
    assert "Close one" in api("POST", terminals, SIZE, status=409)["error"]

    screen = Screen(api, opened[0])
    api.server.token = ok(user, "token", "--reset").split("token=")[1].strip()
    with pytest.raises((websocket.WebSocketConnectionClosedException, ConnectionError)):
        screen.status()
    screen = Screen(api, opened[0])
    ok(user, "stop")
    assert screen.status() >= 129
    assert "odh up" in api("POST", terminals, SIZE, status=409)["error"]
    wait_until(lambda: not api("GET", terminals)["terminals"])
