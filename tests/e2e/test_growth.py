"""Ten times the input takes about ten times the work, whatever its shape.

The larger size of each case nearly fills a limit. Work that grew with its square would take a
hundred times as long. Only processor time counts, so a busy machine makes no difference.
"""

import pytest
from capped import (
    compose,
    config,
    container,
    dockerfile,
    features,
    names,
    project,
    run_capped,
    script,
    srt,
    touch,
)


def run_with(key, form, files=0):
    def write(user, count):
        touch(user, names(files, "src/{}.c"))
        project(user, {"sandbox": {key: names(count, form)}})
        return ["run", "-c", "true"]

    return write


def srt_paths(user, count):
    lists = {"allowRead": names(count, "/a/long/path/a{}"), "denyRead": names(count, "/d{}")}
    return srt(user, {"filesystem": lists})


def editor_settings(user, count):
    newer = {"vscode": {"settings": dict.fromkeys(names(count, "b{}"), 1)}}
    return container(user, settings=dict.fromkeys(names(count), 1), customizations=newer)


def arguments(user, count):
    user.env |= dict.fromkeys(names(200), "a value that is not short")
    return container(user, runArgs=["--init"] * count, **dict.fromkeys(names(count // 100), 1))


def doubling(user, count):
    return dockerfile(user, f"ARG a={'a' * 1000}\n" + f"ARG b={'$a' * 500}\n" * count + "FROM x")


def scopes(user, count):
    user.write(".env", "".join(names(count * 100, "v{}=\n")))
    user.write("vars")
    return compose(user, "".join(names(count, "  n{}: {{image: base, env_file: vars}}\n")))


def binds(user, count):
    return container(user, mounts=names(count, "type=bind,source=/usr,target=/{}"))


SETTINGS = {
    "hidden paths": (5000, run_with("deny_read", "d{}")),
    "protected paths": (5000, run_with("deny_write", "d{}")),
    "patterns": (4000, run_with("deny_workspace_patterns", "*.x{}", 1000)),
    "programs": (5000, run_with("deny_binaries", "p{}")),
    "denied domains": (4000, run_with("deny_domains", "n{}.test")),
    "domains": (4000, run_with("domains", "n{}.test")),
    "granted paths": (5000, run_with("allow_write", "d{}")),
    "ini lines": (5000, lambda u, n: config(u, "[sandbox]\n" + "domains = a.b\n" * n, "odh.ini")),
    "servers": (5000, lambda u, n: config(u, {"mcp": dict.fromkeys(names(n), {"domains": []})})),
    "projects": (5000, lambda u, n: config(u, {"project": dict.fromkeys(names(n), {"path": "/"})})),
    "srt paths": (5000, srt_paths),
    "variables": (50_000, lambda u, n: container(u, containerEnv=dict.fromkeys(names(n), "${a}"))),
    "open references": (400_000, lambda u, n: container(u, name="${" * n)),
    "editor settings": (40_000, editor_settings),
    "arguments": (50_000, arguments),
    "capabilities": (100_000, lambda u, n: container(u, runArgs=["--cap-add=" + "a," * n])),
    "binds": (990, binds),
    "commands": (5000, lambda u, n: container(u, initializeCommand=dict.fromkeys(names(n), "a"))),
    "features": (200, lambda u, n: features(u, n, {"installsAfter": names(200, "a.b/c/{}")})),
    "growing ARGs": (900, doubling),
    "stages": (10_000, lambda u, n: dockerfile(u, "".join(names(n, "FROM x AS s{}\n")))),
    "long step": (100_000, lambda u, n: dockerfile(u, "FROM x\nRUN " + "a \\\n" * n)),
    "blank lines": (4_000_000, lambda u, n: script(u, "\n" * n)),
    "shell variables": (400_000, lambda u, n: script(u, "cat " + "$a" * n)),
    "substitutions": (50_000, lambda u, n: script(u, "echo " + "$(a)" * n)),
    "long path": (400_000, lambda u, n: script(u, "cat " + "a/" * n)),
    "package managers": (10_000, lambda u, n: script(u, "npm " * n)),
}

COMPOSE = {
    "bare variables": (
        9_000,
        lambda u, n: compose(u, app="    environment:\n" + "".join(names(n, "      v{}:\n"))),
    ),
    "env files": (400, scopes),
}


def check_growth(user, size, write):
    small, large = [run_capped(user, write(user, count)) for count in (size // 10, size)]
    for result in (small, large):
        assert result.returncode in (0, 3), result.stderr
    print(f"{small.seconds:.3f} s, and then {large.seconds:.3f} s")
    assert large.seconds < 30 * small.seconds + 2


@pytest.mark.parametrize("name", SETTINGS)
def test_settings(user, name):
    check_growth(user, *SETTINGS[name])


@pytest.mark.parametrize("name", COMPOSE)
def test_compose_files(docker_user, name):
    assert docker_user.engine.compose
    check_growth(docker_user, *COMPOSE[name])
