"""`odh-plugin test` on the runtimes, with real engines."""

import json

import pytest


def suite(user, file):
    tool = user.prefix / "bin/odh-plugin"
    done = user.call([tool, "test", file, "--image", user.engine.busybox, "--json"], timeout=400)
    assert done.stdout, done.stderr
    findings = json.loads(done.stdout)["checks"]
    failed = {it["name"]: it["detail"] for it in findings if it["status"] == "failed"}
    assert (done.returncode == 0) == (not failed)
    assert user.engine.containers() == []
    return {it["name"] for it in findings}, failed


def built_in(user, name):
    return user.prefix / f"lib/odh/plugins/{name}.so"


def test_the_engines_plugins_pass(engine_user):
    ran, failed = suite(engine_user, built_in(engine_user, engine_user.engine.name))
    assert not failed, json.dumps(failed, indent=1)
    assert {"build", "cancel-build", "fields", "restart", "remove"} <= ran


def test_compose_passes_on_each_engine(engine_user):
    assert engine_user.engine.compose
    ran, failed = suite(engine_user, built_in(engine_user, "compose"))
    assert not failed, json.dumps(failed, indent=1)
    assert {"resolve", "fields", "restart", "remove"} <= ran
