"""Fetching features: logins, the cache, the lockfile, and where a fetch may go."""

import base64
import json
import os
import signal
import threading
from urllib.parse import parse_qs

import pytest
from engines import LOGIN
from environments import approve, describe
from features import Site, bring_up, digest, manifest, merged, publish, tarball
from harness import wait_until


@pytest.fixture
def site(docker_user):
    with Site(docker_user) as serving:
        yield serving


def offer(site, mark):
    """Makes `site` a registry whose feature a/b:1 has this mark. Returns the manifest's digest."""
    layer = tarball("b", postCreateCommand=f"true {mark}")
    text = manifest(layer)
    site.pages[f"/v2/a/b/blobs/{digest(layer)}"] = layer
    site.pages["/v2/a/b/manifests/1"] = site.pages[f"/v2/a/b/manifests/{digest(text)}"] = text
    return digest(text)


def use(user, feature):
    describe(user, features={feature: {}})


def marks(user, **options):
    return [text.split()[1] for text in merged(user, **options)["postCreateCommands"]]


def failure_after_approval(user):
    approve(user)
    done = user.odh("up")
    assert done.returncode == 1 and not user.engine.containers()
    return done.stderr


def add_helper(user, folder, **answer):
    script = f"#!/bin/sh\necho '{json.dumps(answer)}'\n"
    user.write(folder / "docker-credential-test", script).chmod(0o755)
    user.write(user.home / ".docker/config.json", '{"credsStore": "test"}')
    user.env["PATH"] = f"{folder}:{user.env['PATH']}"


def test_a_login_comes_from_the_users_helper_and_never_the_checkouts(docker_user):
    user, registry = docker_user, docker_user.engine.private_registry
    user.engine.log_in(user.home)
    publish(user, registry, "helped", one={"postCreateCommand": "true private"})
    use(user, f"{registry}/helped/one:1")
    add_helper(user, user.workspace / "bin", Username=LOGIN[0], Secret=LOGIN[1])
    assert f"docker login {registry}" in failure_after_approval(user)
    add_helper(user, user.home / "bin", Username=LOGIN[0], Secret=LOGIN[1])
    assert marks(user) == ["private"]


@pytest.mark.parametrize("name", [None, "me", "<token>", "expired"])
def test_a_token_is_fetched_and_stays_with_its_registry(docker_user, site, name):
    user = docker_user
    offer(site, "granted")
    blob = next(path for path in site.pages if "blobs" in path)
    challenge = 401, {"WWW-Authenticate": f'Bearer realm="{site.url}/token",service="s"'}

    def guarded(page):
        return lambda asked: page if asked.headers["Authorization"] == "Bearer t" else challenge

    def grant(asked):
        query = parse_qs(asked.form or asked.path.partition("?")[2])
        given = asked.headers["Authorization"] or query.get("refresh_token")
        wanted = {"me": "Basic " + base64.b64encode(b"me:word").decode(), "<token>": ["word"]}
        fits = given == wanted.get(name) and query["scope"] == ["repository:a/b:pull"]
        return b'{"access_token": "t"}' if fits else (401, {})

    with Site(user) as storage:
        storage.pages["/blob"] = site.pages[blob]
        site.pages[blob] = 307, {"Location": f"{storage.url}/blob"}
        site.pages = {path: guarded(page) for path, page in site.pages.items()} | {"/token": grant}
        if name:
            add_helper(user, user.home / "bin", Username=name, Secret="word")
        use(user, f"{site.host}/a/b:1")
        assert marks(user) == ["granted"]
        assert [asked.headers["Authorization"] for asked in storage.seen] == [None]


def test_the_cache_serves_until_a_tag_is_old_or_rebuilt(docker_user, site):
    user = docker_user

    def age_the_cache():
        for record in (user.home / ".cache/opendevhub/features/names").iterdir():
            os.utime(record, (0, 0))

    offer(site, "first")
    use(user, f"{site.host}/a/b:1")
    assert marks(user) == ["first"]
    offer(site, "second")
    assert marks(user) == ["first"] and len(site.seen) == 2
    age_the_cache()
    assert marks(user) == ["second"]
    offer(site, "third")
    bring_up(user, "rebuild")
    assert marks(user) == ["third"]
    assert not (user.workspace / ".devcontainer/devcontainer-lock.json").exists()

    site.pages.clear()
    site.seen.clear()
    age_the_cache()
    assert marks(user) == marks(user) == ["third"] and len(site.seen) == 1


def test_the_lockfile_chooses_the_content(docker_user, site):
    user, feature = docker_user, f"{site.host}/a/b:1"

    def lock(pin):
        entries = {"features": {feature: {"integrity": pin}}}
        user.write(".devcontainer/devcontainer-lock.json", json.dumps(entries))

    lock(offer(site, "locked"))
    newer = offer(site, "newer")
    use(user, feature)
    assert marks(user) == ["locked"]

    lock(newer)
    layer = json.loads(site.pages["/v2/a/b/manifests/1"])["layers"][0]["digest"]
    site.pages[f"/v2/a/b/blobs/{layer}"] = tarball("b")
    assert f"does not have the digest {layer}" in failure_after_approval(user)
    site.pages[f"/v2/a/b/manifests/{newer}"] = manifest(tarball("b"))
    assert f"does not have the digest {newer}" in user.odh("up").stderr


def test_a_url_on_this_machine_is_asked_only_after_approval(docker_user, site):
    user = docker_user
    with Site(user, secure=True) as far, Site(user) as proxy:
        user.env["HTTPS_PROXY"] = proxy.url
        outside = f"https://features.test:{far.server_port}"
        far.pages = {
            "/own.tgz": tarball("a", postCreateCommand="true far"),
            "/moved.tgz": (302, {"Location": f"{site.url}/near.tgz"}),
        }
        site.pages["/near.tgz"] = tarball("a", postCreateCommand="true near")
        use(user, f"{outside}/own.tgz")
        assert marks(user) == ["far"] and len(proxy.seen) == 1

        for url in (f"{site.url}/near.tgz", f"{outside}/moved.tgz"):
            use(user, url)
            review = user.odh("review")
            assert review.returncode == 3 and not site.seen
            assert "localhost is this machine" in review.stdout + review.stderr
        bring_up(user)
        assert marks(user) == ["near"]


def test_extra_certificates_add_to_a_named_bundle(docker_user):
    user = docker_user
    with Site(user, secure=True) as far, Site(user) as proxy:
        ours, others = user.env["NODE_EXTRA_CA_CERTS"], "/etc/ssl/certs/ca-certificates.crt"
        user.env["HTTPS_PROXY"] = proxy.url
        for name, bundle, extra in (
            ("a", others, ours),
            ("b", ours, others),
            ("c", others, others),
        ):
            user.env |= {"SSL_CERT_FILE": bundle, "NODE_EXTRA_CA_CERTS": extra}
            far.pages[f"/{name}.tgz"] = tarball("a", postCreateCommand=f"true {name}")
            use(user, f"https://features.test:{far.server_port}/{name}.tgz")
            if ours in (bundle, extra):
                assert marks(user) == [name]
        assert "peer certificate" in user.odh("review").stdout


def test_a_fetch_can_be_cancelled(docker_user, site):
    released = threading.Event()
    site.pages["/v2/a/b/manifests/1"] = lambda _: released.wait(60) and (500, {})
    use(docker_user, f"{site.host}/a/b:1")
    process = docker_user.start(docker_user.odh_argv("up"))
    wait_until(lambda: site.seen)
    process.send_signal(signal.SIGINT)
    assert process.wait(15) != 0 and "Fetching" in process.stderr.read()
    site.seen[0].connection.settimeout(15)
    assert site.seen[0].connection.recv(1) == b""
    released.set()
