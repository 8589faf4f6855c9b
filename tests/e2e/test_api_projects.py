"""Projects, and following an environment's start, over the API."""

import json

from environments import Api, describe, ok
from web_client import api, bearer, call, connect, events, send

COMMIT = "git init -qb main; git -c user.name=T -c user.email=t@t.test commit --allow-empty -qm one"


def shell(user, script):
    result = user.call(["sh", "-ec", script])
    assert result.returncode == 0, result.stderr


def test_a_project_has_its_worktrees(user):
    shell(user, COMMIT + "; git worktree add -q ../fix -b fix/one; git worktree add -qd ../loose")
    shell(user, "git worktree add -q ../gone; rm -r ../gone; git init -q ../stranger")
    user.write(".git/worktrees/forged/gitdir", f"{user.home}/stranger/.git\n")
    server = user.serve()
    with send(server, "/api/events", bearer(server.token)) as stream:
        added = call(server, "POST", "/api/environments", {"path": str(user.home / "fix")})
        assert ("projects", {}) in events(stream)
    assert (added["branch"], added["busy"]) == ("fix/one", None)
    (project,) = api(server, "/api/projects")["projects"]
    assert (project["name"], project["has_config"]) == ("project", False)
    assert [tuple(it.values()) for it in project["checkouts"]] == [
        (str(user.workspace), "main", True, None),
        (str(user.home / "fix"), "fix/one", False, added["id"]),
        (str(user.home / "loose"), None, False, None),
    ]


def test_projects_are_found_under_the_roots(user):
    root = user.home / "code"
    for name in ("a", "a/inner", "team/b", "node_modules/c", ".hidden/d", "1/2/3/4/deep", "known"):
        user.write(root / name / ".git/HEAD", "ref: refs/heads/main\n")
    user.write(root / "plain/.devcontainer.json", "{}")
    (root / "loop").symlink_to(user.home)
    user.configure(projects={"roots": ["~/code", "~/absent"]})
    server = user.serve()
    call(server, "POST", "/api/projects", {"path": str(root / "known")})
    assert api(server, "/api/projects/found") == {
        "roots": [str(root), str(user.home / "absent")],
        "found": [
            {"path": str(root / name), "has_config": name == "plain"}
            for name in ("a", "plain", "team/b")
        ],
        "truncated": False,
    }


def test_a_starter_fits_and_replaces_nothing(user):
    server = user.serve()
    project = call(server, "POST", "/api/projects", {"path": str(user.workspace)})
    route = f"/api/projects/{project['id']}/starter"
    for name, image in [("README", "base"), ("package.json", "javascript"), ("go.mod", "go")]:
        user.write(name)
        offered = api(server, route)
        assert "/" + image in json.loads(offered["text"])["image"]

    elsewhere, folder = user.home / "elsewhere", user.workspace / ".devcontainer"
    elsewhere.mkdir()
    folder.symlink_to(elsewhere)
    assert "link" in call(server, "POST", route, status=409)["error"]
    folder.unlink()
    folder.mkdir()
    config = folder / "devcontainer.json"
    config.symlink_to(elsewhere / "target")
    call(server, "POST", route, status=409)
    config.unlink()
    assert list(elsewhere.iterdir()) == []

    assert call(server, "POST", route) == offered and offered["path"] == str(config)
    assert config.read_text() == offered["text"]
    assert api(server, "/api/projects")["projects"][0]["has_config"]
    config.write_text("mine")
    call(server, "POST", route, status=409)
    assert config.read_text() == "mine"
    call(server, "GET", "/api/projects/99/starter", status=404)


def test_a_page_that_opens_in_mid_start_misses_nothing(docker_user):
    user = docker_user
    wait = "echo before-$((6 * 7)); until [ -e go ]; do sleep 0.05; done; echo after-$((6 * 7))"
    describe(user, postCreateCommand=wait)
    client = Api(user)
    at = "environments/" + client("POST", "environments", {"path": str(user.workspace)})["id"]
    up = user.start(user.odh_argv("up"))
    assert any("before-42" in line for line in up.stderr)

    with client.open("GET", "events") as stream:
        (listed,) = client("GET", "environments")["environments"]
        assert (listed["state"], listed["busy"]) == ("running", "starting")
        log = client("GET", at + "/logs")
        text = log["text"].encode()
        user.write("go")
        for topic, data in events(stream):
            if topic == "progress":
                text += data["text"].encode()[max(0, log["end"] - data["at"]) :]
            if topic == "environment" and data["busy"] is None and b"after-42" in text:
                break
        assert up.wait(20) == 0 and b"before-42" in text
        assert ok(user, "logs").encode().startswith(text)
        ok(user, "stop")

    # Whoever asked for a start need not stay for it.
    (user.workspace / "go").unlink()
    with client.open("GET", "events") as stream:
        with user.engine.network(), connect(client.server) as connection:
            head = [
                f"POST /api/{at}/rebuild HTTP/1.1",
                f"Host: localhost:{client.server.port}",
                f"Authorization: Bearer {client.server.token}",
            ]
            connection.sendall("\r\n".join([*head, "", ""]).encode())
            heard = events(stream)
            assert any(topic == "progress" and data["at"] == 0 for topic, data in heard)
        user.write("go")
        assert any(topic == "progress" and "after-42" in data["text"] for topic, data in heard)
    assert client("GET", at)["failure"] is None
