"""The OpenAPI description, and the routes that give what a command prints."""

import json
import re

import pytest
from jsonschema import Draft202012Validator, ValidationError
from openapi import DESCRIPTION, check_reply, operations
from web_client import api, call


def test_it_has_exactly_the_servers_routes(user):
    server = user.serve()
    assert api(server, "/api/openapi.json") == DESCRIPTION
    # The dashboard's files are not part of the API.
    served = {
        (route["method"], route["path"]): route["open"]
        for route in api(server, "/api/routes")["routes"]
        if route["path"].startswith("/api/") or route["path"] in ("/", "/challenge")
    }
    assert served == {key: it.get("security") == [] for key, it in operations().items()}


def test_it_is_well_formed():
    for schema in DESCRIPTION["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    for group, name in re.findall(r'"#/components/(\w+)/(\w+)"', json.dumps(DESCRIPTION)):
        assert name in DESCRIPTION["components"][group]
    names = [operation["operationId"] for operation in operations().values()]
    assert len(set(names)) == len(names)
    for path, methods in DESCRIPTION["paths"].items():
        for operation in methods.values():
            given = [it["name"] for it in operation.get("parameters", []) if it["in"] == "path"]
            assert given == re.findall(r"\{(\w+)\}", path)


@pytest.mark.parametrize(
    "reply", [{"runs": []}, {"runs": [], "next": "1"}, {"runs": [], "next": 1, "more": 1}]
)
def test_a_reply_that_strays_from_it_is_noticed(reply):
    check_reply("GET", "/api/runs", 200, {"runs": [], "next": 1})
    with pytest.raises(ValidationError):
        check_reply("GET", "/api/runs", 200, reply)


def test_reports_are_those_of_the_commands(user):
    webhook = {"url": "https://hooks.test/", "secret": "hunter2"}
    config = user.configure(plugin={"webhook": webhook})
    user.write(".odh.json", '{"sandbox": {"deny_binaries": ["aws"]}}')
    server = user.serve()
    for route, command in [
        ("config", "config show"),
        ("doctor", "doctor"),
        ("plugins", "plugins"),
    ]:
        printed = json.loads(user.odh(*command.split(), "--json").stdout)
        assert api(server, f"/api/{route}?workspace={user.workspace}") == printed
        assert "hunter2" not in json.dumps(printed)
    assert api(server, "/api/config")["project"] is None
    assert api(server, "/api/doctor")["ok"]
    call(server, "GET", "/api/doctor?workspace=relative", status=400)

    config.write_text('{"sandbx": {}}')
    assert "sandbx" in call(server, "GET", "/api/config", status=400)["error"]
    (check,) = api(server, "/api/doctor")["checks"]
    assert check["status"] == "failed" and "sandbx" in check["detail"]
