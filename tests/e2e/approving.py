"""Steps that the tests of container approvals share."""

import json

import environments
from environments import CONFIG, ok
from images import BUSYBOX

SECRET = "marker-of-the-host"


def configure(user, **settings):
    """Writes the config, with an image unless the settings give another base."""
    if not {"image", "build", "dockerFile", "dockerComposeFile"} & settings.keys():
        settings["image"] = BUSYBOX
    user.write(CONFIG, json.dumps(settings))


def bind(source, target="/mounted"):
    return f"type=bind,source={source},target={target}"


def outside(user):
    """A folder beside the checkout, with the file `marker` in it."""
    return user.write(user.home / "outside/marker", SECRET).parent


def changes_in(report):
    return {f"{c['key']}={c['value']}" for c in report["changes"] if c["change"] != "removed"}


def review(user, *args, **options):
    done = user.odh("review", "--json", *args, **options)
    assert done.returncode in (0, 3), done.stderr
    report = json.loads(done.stdout)
    assert report["needs_approval"] == (done.returncode == 3)
    assert SECRET not in done.stdout + done.stderr
    return report


def engine_state(user):
    lists = (["ps", "--all", "--format={{.ID}} {{.State}}"], ["images", "--all", "--quiet"])
    return {line for args in lists for line in user.engine.cli(*args).splitlines()}


def blocked(user, *expected):
    """Asserts that a start asks for these changes, and does nothing. Returns the review."""
    before = engine_state(user)
    done = user.odh("up")
    assert done.returncode == 3, done.stdout + done.stderr
    assert SECRET not in done.stdout + done.stderr
    assert engine_state(user) == before
    report = review(user)
    assert set(expected) <= changes_in(report)
    return report


def approve(user, report=None):
    """Approves, which also makes the start that was blocked."""
    ok(user, "approve", "--fingerprint", (report or review(user))["fingerprint"])


def asks_again(user, *expected):
    """Asserts that what was approved no longer covers the checkout, and why."""
    report = review(user)
    assert report["needs_approval"]
    new = {"changes": [c for c in report["changes"] if c["change"] != "same"]}
    for start in expected:
        assert any(change.startswith(start) for change in changes_in(new)), new
    return report


def refused(user, message, start="up"):
    before = engine_state(user)
    for command in ("review", start):
        done = user.odh(command)
        assert done.returncode == 2 and message in done.stderr, done.stdout + done.stderr
    assert engine_state(user) == before


def inside(user, script):
    return environments.inside(user, script).strip()


def container(user):
    return user.engine.inspect(json.loads(ok(user, "up", "--json"))["container"])
