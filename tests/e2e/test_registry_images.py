"""Pushing an image, and reading its settings back from a real registry, as for a cluster."""

import base64
import hashlib
import http.client
import json
import platform

from engines import LOGIN
from runtime_driver import Driver

OWN = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
INDEX = "application/vnd.oci.image.index.v1+json"
MANIFESTS = (
    "application/vnd.oci.image.manifest.v1+json, "
    "application/vnd.docker.distribution.manifest.v2+json"
)


def manifest(engine, method, name, body=None):
    login = base64.b64encode(":".join(LOGIN).encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Accept": MANIFESTS, "Content-Type": INDEX}
    with engine.network():
        connection = http.client.HTTPConnection(engine.private_registry)
        connection.request(method, f"/v2/pushed/manifests/{name}", body, headers)
    with connection.getresponse() as response:
        text = response.read()
    connection.close()
    assert response.status in (200, 201), text
    digest = "sha256:" + hashlib.sha256(text).hexdigest()
    return {"mediaType": response.headers["Content-Type"], "size": len(text), "digest": digest}


def test_what_was_pushed_is_found_by_digest_and_platform(engine_user):
    user, engine, run = engine_user, engine_user.engine, Driver(engine_user)
    repository = f"{engine.private_registry}/pushed"
    own = engine.derive("localhost/own:1", "LABEL kind=own", "USER dev", 'CMD ["sleep", "1"]')
    image = run("find_image", image=own)["id"]

    def fetch(name):
        program = user.prefix / "libexec/odh/odh-fetch"
        return user.call([program, name, "", "image", user.workspace])

    assert "cannot push" in run.error("push", image=image, reference=f"{repository}:Own")
    assert "docker login" in fetch(f"{repository}:Own").stderr
    engine.log_in(user.home)
    pushed = run("push", image=image, reference=f"{repository}:Own")
    run("push", image=engine.busybox, reference=f"{repository}:other")
    entries = {"s390x": manifest(engine, "GET", "other"), OWN: manifest(engine, "GET", "Own")}
    assert pushed == f"{repository}@{entries[OWN]['digest']}"

    listed = [it | {"platform": {"os": "linux", "architecture": at}} for at, it in entries.items()]
    for tag, some in {"both": listed, "foreign": listed[:1]}.items():
        index = {"schemaVersion": 2, "mediaType": INDEX, "manifests": some}
        manifest(engine, "PUT", tag, json.dumps(index))
    for name in (pushed, f"{repository}:Own", f"{repository}:both"):
        done = fetch(name)
        assert done.stdout.strip() == entries[OWN]["digest"], done.stderr
        found = json.loads((user.workspace / "image.json").read_text())
        assert (found["user"], found["labels"]["kind"]) == ("dev", "own")
        assert found["command"] == ["sleep", "1"]
    assert f"no build for linux/{OWN}" in fetch(f"{repository}:foreign").stderr
