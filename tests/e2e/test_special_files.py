"""Wherever odh reads settings, it refuses a FIFO, a device, a folder and a link loop."""

import os

import pytest
from capped import CONFIG_FOLDER, compose, container, dockerfile, features
from wrappers import using

KINDS = {
    "fifo": os.mkfifo,
    "device": lambda path: path.symlink_to("/dev/zero"),
    "folder": os.mkdir,
    "loop": lambda path: path.symlink_to(path.name),
}


def command(*args):
    return lambda user: args


# By path: content that is taken, and what gives the command that reads it.
CHECK, RUN = command("config", "check"), command("run", "-c", "true")
FILES = [
    (f"{CONFIG_FOLDER}/odh.json", "{}", CHECK),
    (f"{CONFIG_FOLDER}/odh.json", "{}", RUN),
    (f"{CONFIG_FOLDER}/odh.ini", "", CHECK),
    ("named.conf", "", command("config", "check", "--config", "named.conf")),
    ("../.srt-settings.json", "{}", RUN),
    (".odh.json", "{}", RUN),
    (".odh.json", "{}", command("review")),
    (".devcontainer/devcontainer.json", '{"image": "base"}', command("review")),
    (".devcontainer.json", '{"image": "base"}', command("review")),
    (".devcontainer/Dockerfile", "FROM base", lambda u: dockerfile(u, "")),
    (".devcontainer/devcontainer-lock.json", "{}", lambda u: features(u, 1)),
    (".devcontainer/n0/devcontainer-feature.json", "{}", lambda u: features(u, 1)),
    ("vars", "A=1", lambda u: container(u, runArgs=["--env-file=vars"])),
    ("calls.json", "{}", lambda u: container(u, securityOpt=["seccomp=calls.json"])),
    ("../.claude/settings.json", "{}", command("setup", "claude")),
    ("../.codex/hooks.json", "{}", command("setup", "codex")),
    ("../.config/opencode/opencode.json", "{}", command("setup", "opencode")),
]

COMPOSE_FILES = [
    ("compose.yml", "services: {app: {image: base}}", compose),
    ("more.yml", "", lambda u: compose(u, "include: [more.yml]")),
    ("vars", "A=1", lambda u: compose(u, app="    env_file: [{path: vars, required: false}]")),
    (".env", "A=1", compose),
    ("Dockerfile", "FROM base", lambda u: compose(u, app="    build: .")),
]


def check_refusals(user, name, content, prepare):
    args = prepare(user)
    path = user.write(name, content)
    for kind, make in KINDS.items():
        # A Python environment may have this name.
        if (name, kind) == (".env", "folder"):
            continue
        path.unlink()
        make(path)
        refused = user.odh(*args)
        assert refused.returncode in (1, 2, 125), f"{kind}: {refused.stdout}"
        assert path.name in refused.stdout + refused.stderr, kind
        if kind == "folder":
            path.rmdir()
            path.touch()
    path.unlink()
    path.write_text(content)
    taken = user.odh(*args)
    assert taken.returncode in (0, 3), taken.stderr


@pytest.mark.parametrize("case", FILES, ids=lambda case: case[0])
def test_settings(user, case):
    check_refusals(user, *case)


@pytest.mark.parametrize("case", COMPOSE_FILES, ids=lambda case: case[0])
def test_compose_files(docker_user, case):
    assert docker_user.engine.compose
    check_refusals(docker_user, *case)


def test_a_webhooks_certificates(user):
    webhook = {"url": "https://localhost:1", "secret": "s", "ca_file": str(user.home / "ca.pem")}
    user.configure(plugins={"approval": ["webhook"]}, plugin={"webhook": webhook})
    check_refusals(user, "../ca.pem", "", command("doctor"))


@using("fence", "nono")
def test_a_backends_profile(wrapper):
    wrapper.configure(plugin={wrapper.backend: {"profile": str(wrapper.home / "mine.json")}})
    args = ["run", "--backend", wrapper.backend, "-c", "true"]
    nono = '{"workdir": {"access": "none"}, "network": {"block": true}, "filesystem": {}}'
    profile = nono if wrapper.backend == "nono" else "{}"
    check_refusals(wrapper, "../mine.json", profile, command(*args))
