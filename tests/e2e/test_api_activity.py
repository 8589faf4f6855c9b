"""Searching the log, counting it, and allowing what it shows as denied."""

import json
import time

import pytest
from web_client import api, call

QUARTER = 900_000


def last_denial(box, script):
    """The denial of a script that fails, and the route that allows it."""
    box.refused(script)
    run = api(box.server, "/api/runs?limit=1")["runs"][0]
    return run["denials"][-1], f"/api/runs/{run['id']}/denials/{len(run['denials'])}/allow"


def test_search_and_activity(native):
    native.write(native.home / "diary", "dear")
    (native.home / "other").mkdir()
    before = int(time.time() * 1000)
    native.ok("echo Needle")
    native.refused("cat ~/diary")
    native.ok("true", "--workspace", native.home / "other")

    def found(query):
        return [run["id"] for run in api(native.server, "/api/runs?" + query)["runs"]]

    assert found("q=echo%20needle") == [1] and found("q=home/diary") == found("denied=true") == [2]
    assert found(f"workspace={native.workspace}/") == [2, 1] and found("q=absent") == []
    assert api(native.server, "/api/runs?q=set&limit=1")["next"] == 3
    query = f"/api/activity?from={before}&to={before + 4 * QUARTER}&step={QUARTER}"
    buckets = api(native.server, query)["buckets"]
    assert buckets[0]["at"] == before // QUARTER * QUARTER and len(buckets) in (4, 5)
    for listed in buckets, api(native.server, "/api/activity")["buckets"]:
        assert [sum(it[key] for it in listed) for key in ("runs", "denials")] == [3, 1]
    for bad in (
        "runs?denied=yes",
        "runs?workspace=here",
        "activity?step=1000000",
        "activity?from=0",
    ):
        call(native.server, "GET", "/api/" + bad, status=400)


def test_a_page_of_very_large_runs_ends_early_and_loses_none(native):
    for _ in range(14):
        assert native.odh("run", "--", "true", *"w" * 2000).returncode == 0
    first = api(native.server, "/api/runs")
    rest = api(native.server, f"/api/runs?before={first['next']}")
    assert rest["runs"] and rest["next"] is None
    assert [run["id"] for run in first["runs"] + rest["runs"]] == list(range(14, 0, -1))


@pytest.mark.parametrize("kind", ["read", "write", "port", "host"])
def test_an_allowance_holds_for_its_project_until_it_is_revoked(native, kind):
    notes = native.write(native.home / "notes/old", "hello").parent
    port = native.web_server()
    if kind == "host":
        # It stands for the internet: the server answers every request that is passed to it.
        native.policy(upstream_proxy=f"http://127.0.0.1:{port}")
    script, key, value = {
        "read": ("cat ~/notes/old", "allow_read", f"{notes}/old"),
        "write": ("echo hello > ~/notes/new", "allow_write", str(notes)),
        "port": (f"curl -fsS http://127.0.0.1:{port}/", "host_ports", str(port)),
        "host": ("curl -fsS http://wanted.test/", "domains", "wanted.test:80"),
    }[kind]
    asked = '{"sandbox": {"allow_write": ["~/else"]}} // mine'
    native.write(".odh.json", asked)
    denial, route = last_denial(native, script)
    assert denial["allow"] == {"key": "sandbox." + key, "value": value}
    for _ in range(2):
        granted = call(native.server, "POST", route)
    assert granted == denial["allow"] | {"project": str(native.workspace)}
    native.ok(script)

    (native.home / "other").mkdir()
    native.refused(script, "--workspace", native.home / "other")
    assert native.odh("review").returncode == 3
    assert (native.workspace / ".odh.json").read_text() == asked
    (approval,) = api(native.server, "/api/approvals")["approvals"]
    assert (approval["kind"], approval["changes"]) == ("allowance", [denial["allow"]])
    call(native.server, "DELETE", f"/api/approvals/{approval['id']}")
    native.refused(script)


def test_what_a_rule_forbids_is_not_offered(native):
    for name in (".ssh/id_rsa", "private/file", ".bashrc", ".config/autostart/old"):
        native.write(native.home / name, "text")
    native.policy(deny_read=["~/private"], deny_domains=["bad.test"])
    for script in (
        "cat ~/.ssh/id_rsa",
        "cat ~/private/file",
        "echo > ~/.bashrc",
        "echo > ~/.config/autostart/new",
        "echo > ~/new",
        "echo > .envrc",
        "curl -fsS http://bad.test/",
        f"curl -fsS http://127.0.0.1:{native.server.port}/",
    ):
        denial, route = last_denial(native, script)
        assert denial["allow"] is None, script
        assert denial["remedy"] in call(native.server, "POST", route, status=409)["error"]
    for route in ("99/denials/1", "1/denials/0", "1/denials/9"):
        call(native.server, "POST", f"/api/runs/{route}/allow", status=404)


def test_a_folder_that_holds_what_the_host_runs_or_personal_data_is_not_offered(native):
    for name in ("go/bin/tool", "tools/bin/tool", "dots/rc", ".mozilla/cookies", "plain/old"):
        native.write(native.home / name, "text")
    (native.home / ".config/chromium").mkdir(parents=True)
    (native.home / ".zshrc").symlink_to("dots/rc")
    native.env["PATH"] += f":{native.home}/tools/bin"
    for script in (
        "echo > ~/go/new",
        "echo > ~/tools/new",
        "echo > ~/dots/rc",
        "echo > ~/dots/new",
        "cat ~/.mozilla/cookies",
    ):
        assert last_denial(native, script)[0]["allow"] is None, script
    assert last_denial(native, "echo > ~/plain/new")[0]["allow"]


def test_it_is_judged_as_things_are_now(native):
    path = native.write(native.home / "notes", "hello")
    _, route = last_denial(native, "cat ~/notes")

    def refusal():
        return call(native.server, "POST", route, status=409)["error"]

    native.policy(deny_read=["~/notes"])
    assert "sandbox.deny_read" in refusal()
    forbidding = {
        "plugins": {"approval": ["rules", "manual"]},
        "plugin": {"rules": {"deny": ["sandbox.allow_read=*"]}},
    }
    native.configure(**forbidding)
    assert "plugin.rules.deny" in refusal()
    native.policy()
    path.rename(native.home / "moved")
    path.symlink_to("moved")
    assert "leads elsewhere" in refusal()
    (native.home / "moved").replace(path)
    assert api(native.server, "/api/approvals")["approvals"] == []

    call(native.server, "POST", route)
    why = json.loads(native.odh("why", "--read", path, "--json").stdout)
    assert why["allowed"] and "allowed for this project" in why["rule"]
    native.configure(**forbidding)
    assert "is left out" in native.refused("cat ~/notes")
