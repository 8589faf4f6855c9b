"""The limits of docs/limits.md on files: each holds at its figure, and refuses what is past it."""

import json

import re

import pytest
from capped import (
    KIB,
    MIB,
    compose,
    config,
    container,
    dockerfile,
    features,
    names,
    nested,
    project,
    run_capped,
    script,
    srt,
    touch,
)
from environments import describe, ok


def sandbox(user, **settings):
    return config(user, {"sandbox": settings})


def ini(user, text):
    return config(user, text, "odh.ini")


def srt_glob(user, count):
    touch(user, names(count, "many/{}"))
    return srt(user, {"filesystem": {"denyRead": [f"{user.workspace}/many/*.x"]}})


def variables(user, count):
    folder = "${containerWorkspaceFolder}"
    return container(user, workspaceFolder="/" + "a" * 1023, name=folder * count)


def feature_files(user, count, size=0):
    args = features(user, 1)
    touch(user, names(count, ".devcontainer/n0/{}"), size)
    return args


def package_scripts(user, count):
    scripts = {f"n{at}": f"npm run n{at + 1}" for at in range(count)}
    user.write("package.json", json.dumps({"scripts": scripts}))
    return container(user, initializeCommand="npm run n0")


def env_file(user, size):
    user.write("vars", "#" * size)
    return container(user, runArgs=["--env-file=vars"])


def commands(user, paths):
    return container(user, initializeCommand={path: ["cat", path] for path in paths})


def opencode(user, text):
    user.env["LONG"] = "a" * 64 * KIB
    user.write("../.config/opencode/opencode.json", text)
    return ["setup", "opencode"]


def includes(user, count):
    return compose(user, f"include: {json.dumps(touch(user, names(count - 1)))}")


def repeated(user, count, text, key="env_file"):
    user.write("vars", text)
    return compose(user, app=f"    {key}: {json.dumps(['vars'] * count)}")


def dotenv(user, text, rest):
    user.write(".env", text)
    return compose(user, rest)


# By name: the largest size that is taken, words of the refusal, and what writes the input.
FILES = {
    "config bytes": (256 * KIB, "262144 bytes", lambda u, n: config(u, "{}".ljust(n))),
    "srt bytes": (256 * KIB, "262144 bytes", lambda u, n: srt(u, "{}".ljust(n))),
    "project bytes": (64 * KIB, "65536 bytes", lambda u, n: project(u, "{}".ljust(n))),
    "json levels": (32, "32 levels", lambda u, n: config(u, f'{{"$schema":{nested(n - 1)}}}')),
    "items": (5000, "5000 items", lambda u, n: sandbox(u, deny_read=["a"] * n)),
    "srt items": (5000, "5000 items", lambda u, n: srt(u, {"filesystem": {"denyRead": ["a"] * n}})),
    "item bytes": (4096, "4096 bytes", lambda u, n: sandbox(u, deny_read=["a" * n])),
    "alternatives": (
        64,
        "64 alternatives",
        lambda u, n: sandbox(u, deny_workspace_patterns=["{" + ",".join(names(n)) + "}"]),
    ),
    "ini parts": (16, "16 parts", lambda u, n: ini(u, "plugin" + ".a" * (n - 1) + "=1")),
    "ini key bytes": (
        1024,
        "1024 bytes",
        lambda u, n: ini(u, "[plugin.a]\n" + "k" * (n - 9) + "="),
    ),
    "ini keys": (
        1000,
        "1000 keys",
        lambda u, n: ini(u, "[plugin.a]\n" + "".join(names(n, "{}=\n"))),
    ),
    "srt glob": (2000, "2,000 names", srt_glob),
    "opencode variables": (
        127,
        "8 MiB",
        lambda u, n: opencode(u, json.dumps({"a": "{env:LONG}" * n})),
    ),
    "container bytes": (MIB, "1048576 bytes", lambda u, n: container(u, '{"image":"a"}'.ljust(n))),
    "settings": (
        1000,
        "1000 settings",
        lambda u, n: container(u, **dict.fromkeys(names(n - 1), 1)),
    ),
    "variables": (1024, "1 MiB", variables),
    "mounts": (999, "1000 mounts", lambda u, n: container(u, mounts=names(n, "target=/{}"))),
    "changes": (10000, "10,000 changes", lambda u, n: container(u, capAdd=names(n))),
    "paths": (4999, "5000 paths", lambda u, n: container(u, runArgs=names(n, "--a-file={}"))),
    "path bytes": (
        4096,
        "4096 bytes",
        lambda u, n: container(u, runArgs=["--file=".ljust(n, "a")]),
    ),
    "joined flags": (16, "16 one-letter", lambda u, n: container(u, runArgs=["-" + "t" * n])),
    "env file bytes": (MIB, "1 MiB", env_file),
    "dockerfile bytes": (MIB, "1048576 bytes", lambda u, n: dockerfile(u, "FROM x\n#".ljust(n))),
    "steps": (20000, "20,000 steps", lambda u, n: dockerfile(u, "FROM x\n" + "A\n" * (n - 1))),
    "ARGs": (1000, "1000 arguments", lambda u, n: dockerfile(u, "ARG a\n" * n + "FROM x")),
    "build arguments": (
        1000,
        "1000 arguments",
        lambda u, n: dockerfile(u, "FROM x", args=dict.fromkeys(names(n), "")),
    ),
    "features": (200, "200 features", features),
    "feature metadata": (MIB, "1 MiB", lambda u, n: features(u, 1, "{}".ljust(n))),
    "all metadata": (2, "2 MiB", lambda u, n: features(u, n, "{}".ljust(MIB))),
    "installs after": (200, "200 texts", lambda u, n: features(u, 1, {"installsAfter": names(n)})),
    "feature bytes": (127, "128 MiB", lambda u, n: feature_files(u, n, MIB)),
    "command files": (500, "500 files", lambda u, n: commands(u, touch(u, names(n)))),
    "command file bytes": (4, "256 MiB", lambda u, n: commands(u, touch(u, names(n), 64 * MIB))),
    "script bytes": (4 * MIB, "4 MiB of scripts", lambda u, n: script(u, "#" * n)),
    "script words": (2, "too much of", lambda u, n: script(u, "echo a\n" * n * 120_000)),
    "package scripts": (100, "100 package scripts", package_scripts),
}

SERVICE = "  n{}: {{image: base}}\n"
COMPOSE = {
    "file bytes": (512 * KIB, "524288 bytes", lambda u, n: compose(u, "#" * (n - 33))),
    "files": (200, "200 files", includes),
    "services": (500, "500 services", lambda u, n: compose(u, "".join(names(n - 1, SERVICE)))),
    "levels": (28, "28 levels", lambda u, n: compose(u, "x-a: " + nested(n - 1))),
    "anchors": (
        1000,
        "1000 anchors",
        lambda u, n: compose(u, "".join(names(n, "x-{0}: &{0} a\n"))),
    ),
    "aliases": (9, "1 MB", lambda u, n: compose(u, f"x-a: [&a {'a' * 99_000}{', *a' * n}]")),
    "nested variables": (32, "32 deep", lambda u, n: compose(u, f"x-a: {'${A:-' * n}{'}' * n}")),
    "value bytes": (4, "1 MiB", lambda u, n: dotenv(u, f"A={'a' * 256 * KIB}\nB={'$A' * n}", "")),
    "all values": (
        64,
        "16 MiB",
        lambda u, n: dotenv(u, f"A={'a' * 256 * KIB}\n" + "B=$A\n" * n, ""),
    ),
    "all bytes": (15, "8 MiB", lambda u, n: repeated(u, n, "#" * 512 * KIB)),
}


def check_limit(user, most, words, write):
    taken = run_capped(user, write(user, most))
    assert taken.returncode in (0, 3), taken.stderr
    for size in (most + 1, most * 10):
        refused = run_capped(user, write(user, size))
        assert refused.returncode == 2, refused.stderr
        assert words in refused.stderr or (size > most + 1 and "limit of" in refused.stderr)
        assert len(refused.stderr) < 1000
        assert re.search(r"\. [A-Z]|: use fewer|must be", refused.stderr), "it gives no remedy"


@pytest.mark.parametrize("name", FILES)
def test_a_limit_on_settings(user, name):
    check_limit(user, *FILES[name])


def test_commands_side_by_side(docker_user):
    describe(docker_user, postCreateCommand=dict.fromkeys(names(64), "echo >> ran"))
    ok(docker_user, "up", "--no-agent")
    describe(docker_user, postCreateCommand=dict.fromkeys(names(65), "echo >> ran"))
    assert "more than 64 commands" in docker_user.odh("rebuild").stderr
    assert (docker_user.workspace / "ran").read_text() == "\n" * 64


@pytest.mark.parametrize("name", COMPOSE)
def test_a_limit_on_compose_files(docker_user, name):
    assert docker_user.engine.compose
    check_limit(docker_user, *COMPOSE[name])
