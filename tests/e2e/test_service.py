"""The login service, under a real `systemd --user`."""

import json
import os
import re
import shutil
import signal
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest
from environments import describe, inside, links_of, ok, report, states
from harness import free_port, need, wait_until
from user_systemd import session, systemctl
from web_client import bearer, send

UNIT = ".config/systemd/user/opendevhub.service"


def keep_log(user):
    """There is no journal in the namespace."""
    log = user.root / "service.log"
    user.write(user.home / f"{UNIT}.d/log.conf", f"[Service]\nStandardOutput=append:{log}\n")
    return log


def found_server(user):
    found = re.fullmatch(
        r"odh running at http://localhost:(\d+)/\?token=(\S+)\n", ok(user, "open", "--no-open")
    )
    return SimpleNamespace(port=int(found[1]), token=found[2])


def post(user, path, body):
    server = found_server(user)
    headers = bearer(server.token) | {"Content-Type": "application/json"}
    with user.engine.network():
        response = send(server, "/api/" + path, headers, "POST", json.dumps(body))
    with response:
        answer = json.load(response)
        assert response.status == 200, answer
        return answer


def variables_of(status):
    entries = Path(f"/proc/{status['pid']}/environ").read_text().split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry)


def test_it_starts_at_login_survives_a_crash_and_adopts_environments(docker_user):
    user, port = docker_user, free_port()
    user.configure(server={"port": port})
    log = keep_log(user)
    describe(user)
    with session(user):
        assert report(user, "service", "status")["installed"] is False
        status = report(user, "service", "install")
        assert (status["state"], status["port"]) == ("running", port)
        path = "environments/" + post(user, "environments", {"path": str(user.workspace)})["id"]
        container = post(user, path + "/up", {})["container"]
        inside(user, "echo kept >/tmp/marker")

        os.kill(status["pid"], signal.SIGKILL)
        wait_until(lambda: report(user, "service", "status")["pid"] not in (None, status["pid"]))
        assert post(user, path + "/exec", {"argv": ["cat", "/tmp/marker"]})["stdout"] == "kept\n"

    assert states(user) == ["running"] and not links_of(user)
    with session(user):
        assert post(user, path + "/exec", {"argv": ["cat", "/tmp/marker"]})["stdout"] == "kept\n"
        wait_until(lambda: links_of(user))
        assert inside(user, "cat /tmp/marker") == "kept\n"
        assert user.engine.containers() == [container]
        assert log.read_text().count(f"odh running at http://localhost:{port}/\n") == 3
        assert found_server(user).token not in log.read_text() + (user.home / UNIT).read_text()

        assert systemctl(user, "stop", "opendevhub").returncode == 0
        assert report(user, "service", "status")["state"] == "stopped"
        assert "installed, but not running" in user.odh("open", "--no-open").stderr
        assert report(user, "service", "install")["state"] == "running"

        assert report(user, "service", "uninstall") == {"removed": True}
        assert "odh is not running" in user.odh("open", "--no-open").stderr
        assert not list(user.home.glob(".config/systemd/**/opendevhub.service"))
        assert report(user, "service", "uninstall") == {"removed": False}
        assert states(user) == ["running"]


@pytest.mark.parametrize("engine", ["rootless"], indirect=True)
def test_podmans_containers_outlive_the_service_that_started_them(engine_user):
    user = engine_user
    user.configure(server={"port": free_port()})
    describe(user)
    with session(user):
        before = report(user, "service", "install")["pid"]
        path = "environments/" + post(user, "environments", {"path": str(user.workspace)})["id"]
        post(user, path + "/up", {})
        assert report(user, "service", "install")["pid"] != before
        assert post(user, path + "/exec", {"argv": ["echo", "here"]})["stdout"] == "here\n"
        ok(user, "rm")


def test_it_gets_the_shells_settings_exactly_and_no_secret(docker_user):
    user, odd = docker_user, "a b %h $HOME ${X} 'c' \"d\" \\n é;"
    for folder in ("bin", "lib", "libexec", "share"):
        if (user.prefix / folder).exists():
            shutil.copytree(user.prefix / folder, user.root / odd / folder, symlinks=True)
    user.prefix = user.root / odd
    settings = {"server": {"port": free_port()}, "environments": {"provider_keys": ["MY_KEY"]}}
    config = user.write(user.home / odd / "my.json", json.dumps(settings))
    ok_path = f"{user.home}/{odd}:{user.env['PATH']}"
    assert user.call(["git", "init", "-q"]).returncode == 0
    user.env |= {
        "PATH": f"{user.workspace}/node_modules/.bin:bin:{ok_path}",
        "XDG_STATE_HOME": str(user.home / "state %t"),
        "XDG_CONFIG_HOME": str(user.home / "elsewhere"),
        "KUBECONFIG": str(user.home / ".kube/work"),
        "MY_KEY": "hush-key",
        "HTTPS_PROXY": "http://me:hush-login@127.0.0.1:1",
    }
    install = ("service", "install", "--config", f"../{odd}/my.json")
    with session(user):
        status = report(user, *install)
        assert status["missing_variables"] == ["HTTPS_PROXY", "MY_KEY"]
        variables = variables_of(status)
        assert (variables["PATH"], variables["ODH_CONFIG"]) == (ok_path, str(config))
        assert variables["KUBECONFIG"] == user.env["KUBECONFIG"]
        assert found_server(user).port == settings["server"]["port"]
        verified = user.call([need("systemd-analyze"), "--user", "verify", status["file"]])
        assert verified.returncode == 0 and "opendevhub" not in verified.stderr, verified.stderr

        advice = re.search(r"systemctl --user (import-environment .*) &&", ok(user, *install))
        assert systemctl(user, *advice[1].split()).returncode == 0
        status = report(user, *install)
        assert not status["missing_variables"] and variables_of(status)["MY_KEY"] == "hush-key"
        assert "hush" not in Path(status["file"]).read_text()
        ok(user, "service", "uninstall")
        assert not list(user.home.glob("**/opendevhub.service"))


def test_install_says_what_stands_in_its_way(docker_user):
    user, port = docker_user, free_port()
    user.configure(server={"port": port})

    def refusal():
        done = user.odh("service", "install")
        assert done.returncode == 1, done.stdout
        return done.stderr

    assert "in a login session" in refusal() and not (user.home / UNIT).exists()
    with session(user):
        own = user.write(user.home / UNIT, "[Service]\nExecStart=/bin/true\n")
        assert "not written by odh" in refusal()
        assert user.odh("service", "uninstall").returncode == 1 and "true" in own.read_text()
        own.unlink()

        server = user.serve()
        assert "not as the service" in refusal() and not own.exists()
        server.process.terminate()
        server.process.wait()

        with user.engine.network(), socket.create_server(("127.0.0.1", port)):
            assert "journalctl --user -u opendevhub" in refusal()
        assert report(user, "service", "install")["port"] == port
