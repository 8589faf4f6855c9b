"""Inputs of any size for odh, and commands that run under caps on memory and time.

Each function that writes an input returns the arguments of the command that reads it.
"""

import json
import resource

from harness import SANITIZED

KIB, MIB = 1 << 10, 1 << 20
MEMORY, PROCESSOR_SECONDS = 1 << 30, 30
CONFIG_FOLDER = "../.config/opendevhub"


def run_capped(user, args, **options):
    """The result, with the processor time of the command as `seconds`."""

    def cap():
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
            resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    result = user.odh(*args, preexec_fn=cap, timeout=600, **options)
    result.seconds = spent() - before
    return result


def names(count, form="n{}"):
    return [form.format(number) for number in range(count)]


def text_of(value):
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def nested(levels):
    return "[" * levels + "]" * levels


def config(user, value, name="odh.json"):
    user.write(f"{CONFIG_FOLDER}/{name}", text_of(value))
    return ["config", "check"]


def srt(user, value):
    user.write("../.srt-settings.json", text_of(value))
    return ["config", "check"]


def project(user, value):
    user.write(".odh.json", text_of(value))
    return ["review"]


def container(user, value=None, **settings):
    text = text_of(value or {"image": "base"} | settings)
    user.write(".devcontainer/devcontainer.json", text)
    return ["review"]


def dockerfile(user, text, **build):
    user.write(".devcontainer/Dockerfile", text)
    return container(user, {"build": {"dockerfile": "Dockerfile"} | build})


def features(user, count, metadata="{}"):
    for name in names(count):
        user.write(f".devcontainer/{name}/devcontainer-feature.json", text_of(metadata))
    return container(user, features=dict.fromkeys(names(count, "./n{}"), {}))


def script(user, text):
    user.write("init.sh", text)
    return container(user, initializeCommand="sh init.sh")


def compose(user, rest="", app=""):
    """`rest` follows the service `app`, which is given the lines `app`."""
    user.write("compose.yml", f"services:\n  app:\n    image: base\n{app}{rest}")
    return container(user, {"dockerComposeFile": "../compose.yml", "service": "app"})


def touch(user, paths, size=0):
    """Makes sparse files, and returns their names."""
    for path in paths:
        with user.write(path).open("w") as file:
            file.truncate(size)
    return paths
