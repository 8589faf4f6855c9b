"""The log of runs, through `odh log`, the API and the event stream."""

import json

from harness import wait_until
from web_client import api, bearer, events, send, status


def log(user, *arguments):
    return json.loads(user.odh("log", "--json", *arguments).stdout)


def finished(user):
    """The newest run, once its end is recorded."""
    return wait_until(lambda: [r for r in log(user)[:1] if r["outcome"] != "running"])[0]


def waiting_run(user):
    """A run that goes on until its stdin closes."""
    process = user.start(user.odh_argv("run", "-c", "echo ready; cat"))
    assert process.stdout.readline() == "ready\n"
    return process


def test_an_empty_log_says_so(user):
    assert log(user) == []
    assert "No runs yet" in user.odh("log").stdout


def test_a_run_is_logged_with_its_denials_and_without_its_environment(user):
    user.configure(sandbox={"env_whitelist": ["@defaults", "PASSWORD"]})
    script = "echo $PASSWORD; echo x > .mcp.json; exit 3"
    assert user.odh("run", "-c", script, env={"PASSWORD": "hunter2"}).stdout == "hunter2\n"
    run = finished(user)
    assert (run["outcome"], run["status"], run["command"][-1]) == ("exited", 3, script)
    assert run["workspace"] == str(user.workspace)
    text = user.odh("log").stdout
    shown = [run["denials"][0][key] for key in ("kind", "target", "rule", "remedy")]
    assert all(value and value in text for value in shown)
    for file in (user.home / ".local/state/opendevhub").glob("odh.db*"):
        assert b"hunter2" not in file.read_bytes()


def test_hostile_text_cannot_drive_the_terminal_or_forge_a_line(user):
    user.odh("run", "--", "true", "\x1b[2J\n#9 forged")
    finished(user)
    heading, command = user.odh("log").stdout.splitlines()
    assert heading.startswith("#1 ") and "\x1b" not in command and "forged" in command


def test_runs_are_paged_newest_first(user):
    server = user.serve()
    for n in range(3):
        user.odh("run", "--", "true", n)
    newest = finished(user)
    first = api(server, "/api/runs?limit=2")
    rest = api(server, f"/api/runs?limit=2&before={first['next']}")
    assert [run["command"][-1] for run in first["runs"] + rest["runs"]] == ["2", "1", "0"]
    assert rest["next"] is None
    assert log(user, "--limit", 1) == [newest] == [api(server, f"/api/runs/{newest['id']}")]
    for path, expected in [("/99", 404), ("/x", 404), ("?limit=501", 400), ("?before=x", 400)]:
        assert status(server, "/api/runs" + path, bearer(server.token)) == expected


def test_the_stream_tells_the_start_the_denial_and_the_end(user):
    server = user.serve()
    with send(server, "/api/events", bearer(server.token)) as stream:
        user.odh("run", "-c", "echo x > .mcp.json")
        heard = events(stream)
        (_, start), (topic, denial), (_, end) = next(heard), next(heard), next(heard)
    assert (start["outcome"], topic, end["outcome"]) == ("running", "denial", "exited")
    assert end["denials"] == [denial["denial"]]


def test_the_stream_also_tells_of_a_run_that_began_before_the_server(user):
    process = waiting_run(user)
    server = user.serve()
    with send(server, "/api/events", bearer(server.token)) as stream:
        process.communicate("")
        ended = next(run for _, run in events(stream) if run["outcome"] != "running")
    assert (ended["outcome"], ended["status"]) == ("exited", 0)


def test_a_run_whose_server_was_killed_is_lost(user):
    server = user.serve()
    waiting_run(user)
    wait_until(lambda: [run["outcome"] for run in log(user)] == ["running"])
    server.process.kill()
    server.process.wait()
    assert finished(user)["outcome"] == "lost"
