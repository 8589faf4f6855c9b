"""A throwaway user of odh."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ODH_BUILD", ROOT / "build"))
PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin"
ENGINE_ADDRESSES = ("DOCKER_HOST", "CONTAINER_HOST")
SANITIZED = "ODH_SANITIZE" in os.environ

# For a test of resident memory, address space, linkage or packaging.
not_sanitized = pytest.mark.skipif(SANITIZED, reason="sanitizers change what this measures")


def missing(what):
    """Skips on a machine that lacks something; in CI that is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def need(program):
    return shutil.which(program, path=PATH) or missing(program)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=20, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(pause)
    return result


class Server:
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        found = re.fullmatch(r"odh running at (http://localhost:(\d+)/\?token=(\S+))\n", line)
        assert found, line + process.stderr.read()
        self.link, self.port, self.token = found[1], int(found[2]), found[3]


class User:
    def __init__(self, root, prefix=BUILD, uid=None):
        self.root, self.prefix, self.uid = root, prefix, uid
        self.home = root / "home"
        self.workspace = self.home / "project"
        self.workspace.mkdir(parents=True)
        self.env = {"HOME": str(self.home), "PATH": PATH, "LANG": "C.UTF-8"}
        # odh probes container engines, and must not find the machine's own.
        self.env |= dict.fromkeys(ENGINE_ADDRESSES, f"unix://{root}/no-engine.sock")
        self.processes = []

    def write(self, path, content=""):
        """Writes a file; a relative path is in the workspace."""
        path = self.workspace / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return path

    def configure(self, **sections):
        return self.write(self.home / ".config/opendevhub/odh.json", json.dumps(sections))

    def start(self, argv, env=None, **options):
        """Starts a program as this user. It is ended with the test."""
        pipe = subprocess.PIPE
        defaults = dict(cwd=self.workspace, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        if self.uid is not None:
            # What a container's root leaves in odh's folders stays root's.
            spared = ["-path", "*/opendevhub/environments", "-prune", "-o", "-user", "0"]
            give = ["-exec", "chown", "-h", f"{self.uid}:{self.uid}", "{}", "+"]
            subprocess.run(["find", self.root, *spared, *give], capture_output=True)
            defaults.update(user=self.uid, group=self.uid, extra_groups=[])
        process = subprocess.Popen(argv, env=self.env | (env or {}), **defaults | options)
        self.processes.append(process)
        return process

    def call(self, argv, input=None, timeout=120, **options):
        process = self.start(argv, **options)
        out, err = process.communicate(input, timeout)
        return subprocess.CompletedProcess(argv, process.returncode, out, err)

    def odh_argv(self, *args):
        return [str(self.prefix / "bin/odh"), *map(str, args)]

    def odh(self, *args, **options):
        return self.call(self.odh_argv(*args), **options)

    def serve(self, *args):
        return Server(self.start(self.odh_argv("serve", "--no-open", "--port", free_port(), *args)))

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
            for stream in (process.stdin, process.stdout, process.stderr):
                if stream:
                    stream.close()
