"""`odh-plugin test`: the built-in plugins pass it, and plugins with one fault each do not."""

import json
import os
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from author import failures
from harness import BUILD, ROOT, missing, need
from wrappers import SRT


def built_in(author, name):
    return author.prefix / f"lib/odh/plugins/{name}.so"


def settings(author, **plugins):
    return ["--config", author.write("settings.json", json.dumps({"plugin": plugins}))]


class Allow(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = b'{"verdict": "allow"}'
        self.send_response(200)
        self.send_header("Content-Length", len(answer))
        self.end_headers()
        self.wfile.write(answer)


class Service(ThreadingHTTPServer):
    request_queue_size = 16


@pytest.mark.parametrize("name", ["manual", "rules", "webhook"])
def test_a_built_in_approval_plugin_conforms(author, name):
    with Service(("127.0.0.1", 0), Allow) as service:
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        webhook = {"url": f"http://127.0.0.1:{service.server_port}/", "secret": "ours"}
        config = settings(author, webhook=webhook, rules={"allow": ["*.invalid", "sandbox.*=*"]})
        checks = author.checks("test", built_in(author, name), *config)
        service.shutdown()
    assert not failures(checks) and "threads" in checks


def test_the_users_own_settings_are_not_used(author):
    config = author.configure(plugin={"manual": {"misspelt": 1}})
    assert not failures(author.checks("test", built_in(author, "manual")))
    checks = author.checks("test", built_in(author, "manual"), "--config", config)
    assert "misspelt" in failures(checks)["answers"]


DECIDE = "(void)instance, (void)error;"


@pytest.mark.parametrize(
    "old, new, check, message",
    [
        ("result->verdict = verdict", "result->verdict = 9", "answers", "unknown verdict 9"),
        (DECIDE, "exit(0);", "answers", "it exits"),
        ("VERDICT_ABSTAIN", "VERDICT_ALLOW", "unknown-kind", "must abstain"),
        (DECIDE, "if (request->changes[0]->value.size > 999) abort();", "odd-values", "crashes"),
        (
            DECIDE,
            "static _Atomic int in; if (in++) abort(); usleep(20000); in--;",
            "threads",
            "crashes",
        ),
        ("*instance = NULL;", "static int made; if (made++) return 1;", "instances", "not start"),
        (DECIDE, "signal(SIGPIPE, SIG_IGN);", "process", "signal handlers"),
        (DECIDE, "dup(0);", "process", "close-on-exec"),
    ],
)
def test_a_faulty_approval_plugin_fails(author, old, new, check, message):
    assert message in failures(author.checks("test", author.variant("approval", old, new)))[check]


SANDBOXES = sorted(it.parent.name for it in ROOT.glob("plugins/sandbox/*/plugin.cc"))
ALWAYS_IN_CI = {"native", "bubblewrap", "srt"}
BASICS = {"probe", "starts", "arguments", "streams", "signals"}


@pytest.mark.parametrize("name", SANDBOXES)
def test_a_built_in_sandbox_conforms(author, name):
    need("curl")
    path = f"{SRT.parent}:{author.env['PATH']}:{os.environ['PATH']}"
    checks = author.checks("test", built_in(author, name), env={"PATH": path})
    if set(failures(checks)) == {"probe"}:
        assert not shutil.which(name, path=path), checks["probe"]
        what = f"a working {name} ({checks['probe']['detail']})"
        missing(what) if name in ALWAYS_IN_CI else pytest.skip(f"{what} is missing")
    assert not failures(checks)
    assert set(checks) >= BASICS | {"writes", "network"}


def test_every_empty_claim_fails(author):
    need("curl")
    checks = author.checks("test", BUILD / "tests/sdk/boaster.so")
    claims = list(checks)[list(checks).index("signals") + 1 :]
    found = failures(checks)
    assert list(found) == claims and len(claims) == 16
    assert "only the guard" in found.pop("scope") and "no such" in found.pop("good-luck")
    assert all(re.match("a command could (?!not)", it) for it in found.values()), found


@pytest.mark.parametrize(
    "old, new, check",
    [
        ("if (request->network_ready) ", "", "network"),
        ('"--unshare-all"', '"--unshare-pid"), str("--unshare-uts"', "guard"),
        ("put_all(argv, request->argv);", 'PUT(argv, str("/bin/false"));', "starts"),
    ],
)
def test_a_faulty_host_of_the_guard_fails(author, old, new, check):
    need("bwrap")
    assert check in failures(author.checks("test", author.variant("sandbox", old, new)))


def test_the_firejail_example_builds_out_of_tree_and_conforms(author):
    shutil.copytree(ROOT / "sdk/examples/firejail", author.workspace / "example")
    cmake = shutil.which("cmake")
    author.must(cmake, "-S", "example", "-B", "out", f"-DCMAKE_PREFIX_PATH={author.prefix}")
    author.must(cmake, "--build", "out")
    author.must_tool("validate", "out/firejail.so")
    need("firejail")
    checks = author.checks("test", "out/firejail.so")
    assert not failures(checks) and {"writes", "reads", "network"} <= set(checks)
