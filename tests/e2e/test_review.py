"""odh review, approve and approvals, for a workspace's own settings."""

import json


def project(user, **sandbox):
    user.write(".odh.json", json.dumps({"sandbox": sandbox}))


def review(user, *args):
    result = user.odh("review", "--json", *args)
    found = json.loads(result.stdout)
    assert result.returncode == (3 if found["needs_approval"] else 0)
    return found


def approve(user):
    return user.odh("approve", "--fingerprint", review(user)["fingerprint"])


def overview(user):
    return json.loads(user.odh("approvals", "list", "--json").stdout)


def test_tightening_needs_no_approval(user):
    assert not review(user)["needs_approval"]
    project(user, domains=["github.com"], deny_binaries=["aws"])
    assert review(user)["changes"] == []
    assert "Nothing in" in user.odh("review").stdout


def test_loosening_is_approved_listed_and_revoked(user):
    project(user, domains=["@defaults", "a.test"])
    found = review(user)
    assert found["needs_approval"]
    assert found["changes"] == [{"key": "sandbox.domains", "value": "a.test"}]
    assert f"--fingerprint {found['fingerprint']}" in user.odh("review").stdout
    assert approve(user).returncode == 0

    project(user, domains=["a.test"], deny_binaries=["aws"])
    assert not review(user)["needs_approval"]
    assert "sandbox.domains=a.test" in user.odh("approvals", "list").stdout

    (approval,) = overview(user)["approvals"]
    assert user.odh("approvals", "revoke", approval["id"]).returncode == 0
    assert user.odh("approvals", "revoke", approval["id"]).returncode == 1
    assert review(user)["needs_approval"]
    assert [it["allowed"] for it in overview(user)["decisions"]] == [False, True]


def test_an_edit_after_the_review_is_not_approved(user):
    project(user, host_ports=[1])
    seen = review(user)["fingerprint"]
    project(user, host_ports=[1], enabled=False)
    result = user.odh("approve", "--fingerprint", seen)
    assert result.returncode == 1 and "odh review" in result.stderr
    assert overview(user)["approvals"] == []


def test_an_approval_is_for_one_folder_by_any_name(user):
    project(user, host_ports=[1])
    approve(user)
    user.write("../copy/.odh.json", (user.workspace / ".odh.json").read_text())
    (user.home / "link").symlink_to(user.workspace)
    assert review(user, "../copy")["needs_approval"]
    assert not review(user, "../link")["needs_approval"]


def test_a_granted_folder_that_becomes_a_link_needs_a_new_approval(user):
    project(user, allow_write=["out"])
    approve(user)
    assert not review(user)["needs_approval"]
    (user.workspace / "out").symlink_to(user.home)
    found = review(user)
    assert found["needs_approval"] and found["changes"][0]["value"] == str(user.home)


def test_a_path_cannot_write_on_the_terminal(user):
    project(user, allow_write=["out"])
    (user.workspace / "out").symlink_to("/x\n\x1b[2Kfine")
    assert "/x\\x0a\\x1b[2Kfine" in user.odh("review").stdout


def test_rules_cover_all_changes_or_none_and_their_denial_is_final(user):
    rules = {"allow": ["sandbox.host_ports=*"], "deny": ["sandbox.enabled=false"]}
    user.configure(plugins={"approval": ["rules", "manual"]}, plugin={"rules": rules})
    project(user, host_ports=[1])
    assert not review(user)["needs_approval"]
    project(user, host_ports=[1], expose_ports=[2])
    assert review(user)["needs_approval"] and approve(user).returncode == 0
    project(user, enabled=False)
    result = approve(user)
    assert result.returncode == 1 and "plugin.rules.deny" in result.stderr


def test_a_rule_is_never_cut_at_a_comma_in_its_value(user):
    def decide(lines):
        ini = f"[plugins]\napproval = rules, manual\n[plugin.rules]\n{lines}\n"
        user.write(user.home / ".config/opendevhub/odh.ini", ini)
        return review(user)

    project(user, allow_write=["/opt/a,b"])
    assert decide("allow = sandbox.allow_write=*,c\nallow = a.test")["needs_approval"]
    assert not decide("allow = sandbox.allow_write=*,b\nallow = a.test,b.test")["needs_approval"]
    assert not decide("allow = a.test,sandbox.host_ports=1, sandbox.allow_write=*")[
        "needs_approval"
    ]
    for unclear in ("allow = sandbox.allow_write=*,c", "deny = a=1, b=2\ndeny = a.test"):
        found = decide(unclear)
        assert found["needs_approval"] and "one entry or several" in found["reason"]


def test_plugin_settings_work_from_ini_and_a_misspelt_one_denies(user):
    project(user, host_ports=[1])
    ini = "[plugins]\napproval = rules\n[plugin.rules]\nallow = sandbox.host_ports=1\n"
    user.write(user.home / ".config/opendevhub/odh.ini", ini)
    assert not review(user)["needs_approval"]
    user.write(user.home / ".config/opendevhub/odh.ini", ini + "denny = *\n")
    found = review(user)
    assert found["needs_approval"] and "denny" in found["reason"]


def test_bad_input(user):
    assert user.odh("review", "missing").returncode == 2
    assert user.odh("approvals", "answer", "1", "maybe").returncode == 2
    assert user.odh("approvals", "answer", "1", "once").returncode == 1
    user.write(".odh.json", '{"plugins": {"approval": []}}')
    assert user.odh("review").returncode == 2
