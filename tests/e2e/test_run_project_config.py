"""A workspace's .odh.json gains nothing without approval."""

import json


def project(user, folder=".", **settings):
    user.write(f"{folder}/.odh.json", json.dumps({"sandbox": settings}))


def approve(user):
    fingerprint = json.loads(user.odh("review", "--json").stdout)["fingerprint"]
    assert user.odh("approve", "--fingerprint", fingerprint).returncode == 0


def test_a_denial_does_not_make_a_link_trusted(native):
    native.write(native.home / "private/file", "SECRET")
    native.host("mkdir out .venv; ln -s ~/private out/data; ln -s ~/private .venv/bin")
    native.policy(allow_write=["out/data"])
    project(native, deny_write=["out", ".venv"])
    native.env["PATH"] += f":{native.workspace}/.venv/bin"
    native.refused("cat ~/private/file")
    native.policy(allow_write=["~/private"])
    native.ok("cat ~/private/file")


def test_a_lift_does_not_follow_a_planted_link(native):
    native.write(native.home / ".ssh/id", "SECRET")
    native.policy(allow_read=["~"], deny_read=["!.env"], deny_write=["!.vscode"])
    native.ok("ln -s . .vscode; ln -s ~/.ssh .env")
    native.refused("touch opencode.json")
    native.refused("cat ~/.ssh/id")


def test_a_write_denial_opens_nothing_for_reading(native):
    native.write(native.home / ".ssh/id", "SECRET")
    project(native, deny_write=["~/.ssh/id", "~/.ssh", "~"])
    native.refused("cat ~/.ssh/id")


def test_a_nested_checkout_inherits_only_what_tightens(native):
    native.host("git init -q; git init -q sub")
    project(native, allow_write=["~"], domains=[])
    approve(native)
    native.ok("touch ~/outer")
    inner = native.workspace / "sub"
    native.refused("touch ~/inner", cwd=inner)
    project(native, "sub", domains=["github.com"])
    assert native.odh("why", "--host", "github.com", cwd=inner).returncode == 1
    assert native.odh("review", ".", cwd=native.write("sub/deep/file").parent).returncode == 3


def test_rules_from_ini_take_a_comma_separated_list(native):
    native.write(
        native.home / ".config/opendevhub/odh.ini",
        "[plugins]\napproval = rules\n[plugin.rules]\nallow = sandbox.*=*\n"
        "deny = sandbox.enabled=false, sandbox.on_failure=run\n",
    )
    project(native, allow_write=["~"])
    native.ok("touch ~/allowed")
    project(native, enabled=False)
    native.refused("touch ~/denied")


def test_check_and_doctor_find_what_would_fail_later(user):
    for plugins in ({"approval": ["manul"]}, {"sandbox": "nativ"}):
        user.configure(plugins=plugins)
        assert user.odh("config", "check").returncode == 2
    user.configure(plugin={"webhook": {"url": "https://hooks.test/?token=abc"}})
    assert user.odh("config", "check").returncode == 0
    assert "abc" not in user.odh("config", "show").stdout
    assert user.odh("token", "--reset").returncode == user.odh("doctor").returncode == 0
    assert user.odh("doctor", env={"HTTPS_PROXY": "socks5://127.0.0.1:1"}).returncode == 1
    (user.home / ".local/state/opendevhub/access-token").chmod(0o644)
    assert user.odh("doctor").returncode == 1


def test_a_tiny_wall_limit_is_still_a_limit(native):
    native.policy(limits={"wall_seconds": 60})
    project(native, limits={"wall_seconds": 1e-9})
    assert native.run("sleep 600").returncode == 124


def test_a_scope_lends_no_network_rights(native):
    port = native.web_server()
    native.policy(host_ports=[port], on_failure="run")
    native.ok("sleep 600 > /dev/null 2>&1 &", "--scope", "a")
    assert native.ok(f"curl -s localhost:{port}", "--scope", "a") == "hello"
    project(native, deny_domains=["*"])
    result = native.run(f"curl -s localhost:{port}", "--scope", "a")
    assert (result.returncode, result.stdout) == (125, "") and "scope end a" in result.stderr
    assert native.odh("scope", "end", "a").returncode == 0
    native.ok("true", "--scope", "a")
