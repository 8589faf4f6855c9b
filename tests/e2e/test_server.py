"""Starting and stopping the server, and how it treats bad HTTP."""

import contextlib
import os
import resource
import signal
import socket
from pathlib import Path

import pytest
from harness import Server, free_port
from web_client import api, bearer, connect, exchange, send, status


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


def request(server, *lines, body=b""):
    head = ["GET /api/runs HTTP/1.1", f"Host: localhost:{server.port}", *lines]
    return "\r\n".join([*head, "", ""]).encode() + body


def test_odh_alone_serves_on_the_configured_port_and_a_flag_wins(user):
    configured, flag = free_port(), free_port()
    user.configure(server={"port": configured})
    for arguments, port in [(["--no-open"], configured), (["--port", flag, "--no-open"], flag)]:
        server = Server(user.start(user.odh_argv(*arguments)))
        assert server.port == port
        assert api(server, "/api/runs") == {"runs": [], "next": None}
        server.process.terminate()
        server.process.wait()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_with_clients_connected(user, number):
    server = user.serve()
    with connect(server), send(server, "/api/events", bearer(server.token)):
        server.process.send_signal(number)
        assert server.process.wait(20) == 0
    assert server.process.stderr.read() == ""
    assert user.serve("--config", user.write("empty.json", "{}")).token == server.token


def test_it_listens_on_loopback_only(user):
    server = user.serve()
    rows = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.read_text().splitlines()
    ]
    bound = {r[1][:-5] for r in rows if r[1].endswith(f":{server.port:04X}") and r[3] == "0A"}
    assert bound == {"0100007F"} | ({"0" * 24 + "01000000"} if has_ipv6() else set())


@pytest.mark.parametrize("address, family", [("127.0.0.1", "AF_INET"), ("::1", "AF_INET6")])
def test_a_port_in_use_is_an_error(user, address, family):
    if address == "::1" and not has_ipv6():
        pytest.skip("this machine has no ::1")
    with socket.create_server((address, 0), family=getattr(socket, family), reuse_port=True) as s:
        result = user.odh("serve", "--no-open", "--port", s.getsockname()[1])
    assert (result.returncode, result.stdout) == (1, "")
    assert "already in use" in result.stderr and "--port" in result.stderr


def test_a_second_server_names_the_first(user):
    first = user.serve()
    result = user.odh("serve", "--no-open", "--port", free_port())
    assert result.returncode == 1
    assert f"already running on port {first.port}" in result.stderr


@pytest.mark.parametrize(
    "arguments", [["--port", "70000"], ["--port", "x"], ["token"], ["log", "--limit", "0"], ["no"]]
)
def test_bad_usage_exits_2(user, arguments):
    result = user.odh(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("odh: ")


def test_a_bad_config_exits_2_wherever_the_flag_stands(user):
    bad = user.write("bad.json", '{\n"server": {"prot": 1}}')
    for arguments in [["--config", bad], ["--config", bad, "serve"], ["serve", "--config", bad]]:
        result = user.odh(*arguments, "--no-open")
        assert result.returncode == 2 and f"{bad}:2" in result.stderr


def test_it_raises_its_descriptor_limit_and_passes_no_descriptor_on(user):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    server = Server(
        user.start(
            user.odh_argv("--no-open", "--port", 0),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, hard)),
        )
    )
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (hard, hard)
    with connect(server), send(server, "/api/events", bearer(server.token)):
        for info in Path(f"/proc/{server.process.pid}/fdinfo").iterdir():
            with contextlib.suppress(FileNotFoundError):
                flags = int(info.read_text().split()[3], 8)
                assert int(info.name) <= 2 or flags & os.O_CLOEXEC


def test_many_streams_and_idle_connections_do_not_starve_requests(user):
    server = user.serve()
    with contextlib.ExitStack() as held:
        for _ in range(300):
            stream = held.enter_context(send(server, "/api/events", bearer(server.token)))
            assert stream.status == 200
        for _ in range(100):
            held.enter_context(connect(server))
        assert status(server, "/api/runs", bearer(server.token)) == 200


@pytest.mark.parametrize(
    "lines, expected",
    [
        (["Content-Length: 0"], 401),
        (["Content-Length: -1"], 400),
        (["Content-Length: x"], 400),
        (["Content-Length: 0", "Content-Length: 5"], 400),
        (["Content-Length: 5"], 400),
        (["Content-Length: 50000000"], 413),
        (["Transfer-Encoding: chunked"], 411),
        (["Host: localhost:1"], 400),
        (["no colon"], 400),
        (["A: b", " folded: c"], 400),
        (["A: =?utf-8?q?a=0D=0Ab?="], 400),
        (["A: b"] * 200, 400),
        (["x" * 100] * 20000, 431),
    ],
)
def test_bad_requests_get_one_refusal(user, lines, expected):
    server = user.serve()
    reply = exchange(server, request(server, *lines))
    assert reply.startswith(b"HTTP/1.1 %d " % expected) and reply.count(b"HTTP/1.1 ") == 1


def test_the_body_of_a_refused_request_is_not_read_as_a_request(user):
    server = user.serve()
    good = request(server, f"Authorization: Bearer {server.token}")
    reply = exchange(server, request(server, f"Content-Length: {len(good)}", body=good) + good)
    assert [part[:3] for part in reply.split(b"HTTP/1.1 ")[1:]] == [b"401", b"200"]


def test_a_request_that_drips_is_cut_off(user):
    with connect(user.serve()) as connection:
        connection.settimeout(0.5)
        connection.sendall(b"GET / HTTP/1.1\r\nA: ")
        reply = b""
        for _ in range(60):
            with contextlib.suppress(TimeoutError):
                reply = connection.recv(12)
                break
            connection.sendall(b"a")
    assert reply == b"HTTP/1.1 408"


def test_a_broken_plugin_is_listed_and_stops_nothing(user):
    user.write(user.home / ".local/share/opendevhub/plugins/torn.so", "\x7fELF")
    plugins = {plugin["name"]: plugin for plugin in api(user.serve(), "/api/plugins")}
    assert plugins["torn"]["state"] == "broken" and plugins["torn"]["fix"]
    assert plugins["native"]["state"] == "ok" and plugins["native"]["probe"]["detail"]
