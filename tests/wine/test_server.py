"""The server: its dashboard, its API and its token."""

import json
import os
import signal

from box import running
from web_client import api, bearer, events, follow_link, send, status
from wine_user import windows_path


def test_the_dashboard_is_public_and_its_data_is_not(user):
    server = user.serve()
    for name in ("index.html", "app.js", "app.css"):
        with send(server, "/" + name.removesuffix("index.html")) as response:
            assert response.read() == (user.prefix / "share/odh/web" / name).read_bytes()
    assert status(server, "/api/runs") == 401
    assert status(server, "/api/runs", bearer("wrong")) == 401
    assert status(server, "/api/runs", follow_link(server)) == 200
    assert api(server, "/api/runs") == {"runs": [], "next": None}


def test_a_run_reaches_the_api_the_events_and_the_log(box):
    server = box.serve()
    with send(server, "/api/events", bearer(server.token)) as stream:
        assert box.errand("exit", 3).returncode == 3
        assert any(data.get("status") == 3 for _, data in events(stream))
    (run,) = api(server, "/api/runs")["runs"]
    assert (run["backend"], run["workspace"]) == ("srt-win", windows_path(box.workspace))
    assert "errand exit 3" in box.odh("log").stdout


def test_open_reset_and_stop(user):
    server = user.serve()
    assert user.odh("open", "--no-open").stdout == f"odh running at {server.link}\n"
    second = user.odh("serve", "--no-open", "--port", 0)
    assert second.returncode == 1 and "already running" in second.stderr
    token = user.odh("token", "--reset").stdout.strip().rpartition("=")[2]
    assert status(server, "/api/runs", bearer(server.token)) == 401
    assert status(server, "/api/runs", bearer(token)) == 200
    # A console gives Ctrl-C both to odh.exe and to the program that it has handed over to.
    for process in running(f"serve\0--no-open\0--port\0{server.port}\0"):
        os.kill(process, signal.SIGINT)
    assert server.process.wait(60) == 0
    assert "not running" in user.odh("open", "--no-open").stderr


def test_a_config_as_notepad_saves_it(user):
    text = "\ufeff[sandbox]\r\nallow_read = C:\\données, ~\\日本\r\n"
    user.write(user.home / ".config/opendevhub/odh.ini", text)
    shown = json.dumps(json.loads(user.odh("config", "show", "--json").stdout), ensure_ascii=False)
    assert '"C:/données"' in shown and f'"{windows_path(user.home)}/日本"' in shown
