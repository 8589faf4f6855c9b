"""`odh-plugin test` on the runtimes, with real engines."""

import json

import pytest
from author import failures
from engines import EngineUser


def suite(user, file, image=None):
    image = image or user.engine.busybox
    tool = user.prefix / "bin/odh-plugin"
    done = user.call([tool, "test", file, "--image", image, "--json"], timeout=400)
    assert done.stdout, done.stderr
    checks = {it["name"]: it for it in json.loads(done.stdout)["checks"]}
    failed = failures(checks)
    assert (done.returncode == 0) == (not failed)
    assert user.engine.containers() == []
    return set(checks), failed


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


def built_from_template(user, language, *edits):
    tool = user.prefix / "bin/odh-plugin"
    user.call([tool, "new", "runtime", "mine", "--lang", language]).check_returncode()
    source = next(user.workspace.glob("mine/plugin.c*"))
    for old, new in edits:
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
    built = user.call([tool, "build", "mine"])
    assert (built.returncode, built.stderr) == (0, "") and "warning" not in built.stdout
    return user.workspace / "mine/build/mine.so"


@pytest.fixture
def runtime_author(scratch, moved_install, engines):
    someone = EngineUser(scratch, moved_install, engines("docker"))
    yield someone
    someone.close()
    someone.engine.clear()


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_the_templates_pass(runtime_author, language):
    user = runtime_author
    plugin = built_from_template(user, language)
    ran, failed = suite(user, plugin)
    assert not failed, json.dumps(failed, indent=1)
    assert "restart" in ran and "build" not in ran
    tried = user.call(["sh", "mine/test.sh", user.prefix / "bin", plugin])
    assert tried.returncode == 0, tried.stderr

    user.call([user.prefix / "bin/odh-plugin", "install", plugin]).check_returncode()
    user.configure(plugins={"runtime": "mine"})
    user.write(".devcontainer.json", json.dumps({"image": user.engine.busybox}))
    for command in (["up"], ["exec", "--", "test", "-f", ".devcontainer.json"]):
        done = user.odh(*command)
        assert done.returncode == 0, done.stderr
    assert "mine.workload" in user.engine.inspect(*user.engine.containers())["Config"]["Labels"]


def test_each_cheat_fails_its_own_check(runtime_author):
    cheats = {
        "unknown-member": ("  refuse_unknown(&job);", "  (void)refuse_unknown;"),
        "fields": ('",\\"\\r\\n"', '""'),
        "settings": ('{"options", ","}', '{"ignored", ","}'),
        "exec": ("exec->exit_status = run(", "exec->exit_status = 0 * run("),
        "terminal": ("if (exec->terminal)", "if (0)"),
        "logs": ("call->progress, call->progress", "NULL, NULL"),
        "restart": ('"stop", "--"', '"inspect", "--"'),
    }
    _, failed = suite(runtime_author, built_from_template(runtime_author, "c", *cheats.values()))
    assert set(failed) == set(cheats)


def test_a_value_on_a_command_line_fails(runtime_author):
    leak = (
        "  job.process.input =",
        '  member(&job, "--label=env=", "env");\n  job.process.input =',
    )
    _, failed = suite(runtime_author, built_from_template(runtime_author, "c", leak))
    assert list(failed) == ["create"] and "on a command line" in failed["create"]
