"""Which backend may take a policy, and what nono and fence are told."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from wrappers import using

RULES = [
    ("deny_workspace_patterns", ["**/*.secret"], "deny_workspace_patterns"),
    ("deny_binaries", ["terraform"], "deny_binaries"),
    ("deny_read", ["there"], "workspace_denials"),
    ("deny_write", ["not-there"], "absent_paths"),
    ("domains", ["example.com:443"], "domain_ports"),
    ("unlisted_domains", "ask", "unlisted_domains"),
    ("host_ports", [5432], "host_ports"),
    ("limits", {"processes": 9}, "limits"),
]


@using("nono")
@pytest.mark.parametrize("key, value, name", RULES)
def test_an_unenforced_rule_refuses_until_accepted(wrapper, key, value, name):
    wrapper.write("there")
    wrapper.policy(**{key: value}, on_failure="run")
    result = wrapper.run("echo ran")
    assert (result.returncode, result.stdout) == (125, "")
    assert f"sandbox.{key}" in result.stderr
    line = re.search(r'"accept_unenforced": (\[.*\])', result.stderr)
    assert json.loads(line[1]) == [name]
    for accepted in (name, "*"):
        wrapper.policy(**{key: value}, accept_unenforced=[accepted])
        result, report = wrapper.report("echo ran")
        assert result.stdout == "ran\n" and name in report["unenforced"]


@using("nono")
def test_auto_takes_the_first_that_can_enforce_the_policy(wrapper):
    def chosen():
        result = wrapper.odh("run", "--report", "/dev/stdout", "-c", "true")
        return result.stderr or json.loads(result.stdout)["backend"]

    assert chosen() == "native"
    wrapper.prefix = shutil.copytree(wrapper.prefix, wrapper.root / "prefix")
    for name in ("native", "bubblewrap"):
        (wrapper.prefix / f"lib/odh/plugins/{name}.so").unlink()
    said = chosen()
    assert "--backend nono" in said and "npm install -g" in said
    wrapper.provide("fence")
    wrapper.policy(accept_unenforced=["workspace_protection"])
    assert chosen() == "fence"
    wrapper.policy(accept_unenforced=["*"])
    assert chosen() == "nono"


@using("nono")
def test_variables_override_the_config_and_doctor_lists_gaps(wrapper):
    wrapper.configure(plugins={"sandbox": "native"}, plugin={"nono": {"profile": "gone.json"}})
    env = {"OLS_SANDBOX": "nono", "OLS_PROFILE": "opencode"}
    assert wrapper.odh("run", "-c", "echo 'a b'", env=env).stdout == "a b\n"
    argv = ["run", "-s", "-p", "opencode", "--", "/bin/bash", "-c", "echo 'a b'"]
    assert wrapper.last_call()["argv"] == argv
    flagged = wrapper.odh("run", "--backend", "native", "-c", "test -d /dev/.odh", env=env)
    assert flagged.returncode == 0
    shown = wrapper.odh("config", "show", env=env).stdout
    assert "environment (OLS_SANDBOX)" in shown and "environment (OLS_PROFILE)" in shown
    assert "gone.json" not in shown
    findings = wrapper.odh("doctor", env=env).stdout
    assert "workspace_secrets" in findings and "workspace_protection" in findings
    assert wrapper.odh("run", "-c", "true", env={"OLS_SANDBOX": "a b"}).returncode != 0


@using("fence")
def test_a_profile_replaces_the_defaults_but_not_the_users_rules(wrapper):
    plugin = {"fence": {"profile": "mine.json"}}
    profile = wrapper.configure(plugin=plugin).with_name("mine.json")
    profile.write_text("")
    assert "missing or empty" in wrapper.run("true").stderr
    profile.write_text("{}")
    assert wrapper.run("exit 3").returncode == 3
    assert wrapper.last_call()["argv"] == ["-s", str(profile), "-c", "exit 3"]
    assert wrapper.run("false").returncode == 1
    (wrapper.tools / "broken").touch()
    assert wrapper.run("false").returncode == 125
    (wrapper.tools / "broken").unlink()
    wrapper.configure(plugin=plugin, sandbox={"deny_domains": ["example.com"]})
    result = wrapper.run("true")
    assert result.returncode == 125 and "sandbox.deny_domains" in result.stderr


@using("fence")
def test_fence_settings(wrapper):
    secret, fixed = wrapper.write(".env"), wrapper.write(".mcp.json")
    wrapper.ok("true", env={"XDG_DATA_HOME": str(wrapper.root / "absent")})
    settings = wrapper.last_call()["settings"]
    files = settings["filesystem"]
    assert files["defaultDenyRead"] and str(wrapper.workspace) in files["allowWrite"]
    assert str(secret) in files["denyRead"] and {str(secret), str(fixed)} <= set(files["denyWrite"])
    assert not any(wrapper.workspace.is_relative_to(each) for each in files["denyRead"])
    assert not any(
        wrapper.home.is_relative_to(it) for it in files["allowRead"] + files["allowWrite"]
    )
    assert settings["network"]["allowedDomains"] == []
    wrapper.write("[id].env")
    assert "as a pattern" in wrapper.run("true").stderr


@using("fence")
def test_fence_without_a_network_namespace_is_refused(wrapper):
    (wrapper.tools / "no-netns").touch()
    result = wrapper.run("true")
    assert result.returncode == 125 and "no network namespace" in result.stderr


@using("nono")
def test_nono_settings(wrapper):
    shown, secret = wrapper.write(wrapper.home / "data/yes"), wrapper.write(
        wrapper.home / "data/no"
    )
    (wrapper.home / "data/link").symlink_to(secret)
    wrapper.policy(domains=[], allow_read=["~/data"], deny_read=["~/data/no"])
    wrapper.ok("true")
    settings = wrapper.last_call()["settings"]
    granted = [Path(each).resolve() for paths in settings["filesystem"].values() for each in paths]
    assert shown in granted and wrapper.workspace in granted
    assert not any(secret.is_relative_to(each) for each in granted)
    assert settings["network"] == {"block": True}
    port = wrapper.web_server()
    wrapper.policy(domains=["127.0.0.1"])
    assert "nono:token@" in wrapper.ok("echo $http_proxy")
    assert wrapper.ok(f"curl -fsS 127.0.0.1:{port}") == "hello"


@using("fence", "nono")
def test_settings_fit_the_published_schema(wrapper):
    """The schemas are not ours to ship. They are used if a folder beside the checkout has them."""
    schemas = list(ROOT.parent.glob(f"*/data/{wrapper.backend}*.schema.json"))
    if not schemas:
        pytest.skip(f"{wrapper.backend}'s schema is not at hand")
    import jsonschema

    wrapper.write(".env")
    for domains in ([], ["@defaults"]):
        wrapper.policy(domains=domains, deny_domains=["example.com"])
        wrapper.ok("true")
        jsonschema.validate(wrapper.last_call()["settings"], json.loads(schemas[0].read_text()))
