"""Runs with the same --scope share a loopback and keep their background processes."""

import uuid

import pytest
from box import running
from harness import free_port, wait_until
from services import accepts

DEV = ("--scope", "dev")


@pytest.fixture(autouse=True)
def end_scopes(box):
    yield
    for name in ("dev", "other"):
        box.odh("scope", "end", name)


def start_dev_server(box):
    """Returns its port, and a word from its command line."""
    port, marker = free_port(), f"site-{uuid.uuid4()}"
    box.write(f"{marker}/index.html", "served")
    box.ok(
        f"python3 -m http.server -b 127.0.0.1 -d {marker} {port} &>/dev/null &\n"
        f"until curl -so /dev/null localhost:{port}; do sleep 0.05; done",
        *DEV,
    )
    return port, marker


def test_a_dev_server_lasts_until_the_scope_ends(box):
    port, marker = start_dev_server(box)
    curl = f"curl -fsS localhost:{port}"
    assert box.ok(curl, *DEV) == box.ok(curl, *DEV) == "served"
    box.refused(curl, "--scope", "other")
    box.refused(curl)
    assert not accepts(port) and running(marker)

    assert box.odh("scope", "end", "dev").returncode == 0
    assert running(marker) == []
    sockets = [path.name for path in box.home.rglob("*") if path.is_socket()]
    assert len(sockets) == (1 if box.server else 0), sockets
    wait_until(lambda: not running(f"{box.prefix}/libexec") or box.server)
    box.refused(curl, *DEV)


def test_a_background_process_keeps_its_files_network_and_rules(box):
    port = box.web_server()
    box.policy(domains=[f"127.0.0.1:{port}"])
    later = (
        f"curl -s 127.0.0.1:{port}; curl -s --noproxy '' 127.0.0.1:{port}; "
        "touch .mcp.json || echo refused"
    )
    box.ok(f"mkfifo go; (cat go; ({later}) > part; mv part done) &>/dev/null &", *DEV)
    box.ok(f"curl -fsS 127.0.0.1:{port} > go", *DEV)
    wait_until((box.workspace / "done").exists)
    assert (box.workspace / "done").read_text() == "hellohellorefused\n"


def test_an_exposed_port_outlasts_its_run(box):
    port = free_port()
    box.policy(expose_ports=[port])
    box.ok(f"socat TCP-LISTEN:{port},fork,reuseaddr 'SYSTEM:echo hi' &>/dev/null &", *DEV)
    wait_until(lambda: box.call(["socat", "-u", f"TCP:127.0.0.1:{port}", "-"]).stdout == "hi\n")
    box.odh("scope", "end", "dev")
    wait_until(lambda: not accepts(port))


def test_unix_sockets_connect_across_the_runs_of_one_scope(box):
    box.ok(
        "socat UNIX-LISTEN:stream,fork 'SYSTEM:echo hi' &>/dev/null &\n"
        "socat -u UNIX-RECV:datagram CREATE:got &>/dev/null &\n"
        "until [ -S stream -a -S datagram -a -e got ]; do sleep 0.05; done",
        *DEV,
    )
    connect, send = "socat -u UNIX-CONNECT:stream -", "echo sent | socat -u - UNIX-SENDTO:datagram"
    for script in (connect, send):
        assert "Permission denied" in box.refused(script, "--scope", "other")
        assert "Permission denied" in box.refused(script)
    assert box.ok(f"{connect}; {send}", *DEV) == "hi\n"
    wait_until(lambda: (box.workspace / "got").read_text() == "sent\n")


def test_first_runs_at_once_share_one_loopback(box):
    script = "readlink /proc/self/ns/net; sleep 600 &>/dev/null &"
    runs = [box.start(box.run_argv(*DEV, "-c", script)) for _ in range(8)]
    results = {(*run.communicate(timeout=60), run.returncode) for run in runs}
    assert len(results) == 1, results
    shared, errors, status = results.pop()
    assert (errors, status) == ("", 0)
    assert box.ok("readlink /proc/self/ns/net", "--scope", "other") != shared


def test_short_runs_overlap_while_the_scope_comes_and_goes(box):
    command = " ".join(box.run_argv(*DEV, "--", "true"))
    loops = [box.start(["bash", "-ec", f"for n in {{1..15}}; do {command}; done"]) for _ in "abc"]
    assert [(loop.communicate()[1], loop.returncode) for loop in loops] == [("", 0)] * 3


def test_ending_a_scope_stops_a_run_in_the_foreground(box):
    run = box.paused("", "", *DEV)
    assert box.odh("scope", "end", "dev").returncode == 0
    assert run.wait(20) == 137
