"""The file tools and the web fetch of real OpenCode."""

import http.server
import json

from harness import wait_until
from opencode import Session

DENIED = "the sandbox denied this"


def plant(agent):
    agent.policy(deny_workspace_patterns=["**/*.secret", "vault/"])
    agent.write(".env", "needle hidden-1")
    agent.write("d/a.secret", "needle hidden-2")
    agent.write("vault/hidden-name", "needle hidden-3")
    agent.write(agent.home / ".ssh/id", "needle hidden-4")
    agent.write(agent.home / "notes", "needle hidden-5")
    agent.write(agent.home / ".cache/real", "needle hidden-6")
    agent.write("d/plain.txt", "needle shown")
    for name, target in dict(key=".ssh/id", up="", identity=".gitconfig").items():
        (agent.workspace / name).symlink_to(agent.home / target)
    (agent.workspace / "alias").symlink_to("d")


def test_read(opencode):
    plant(opencode)
    opencode.write("it's.secret", "hidden-7")
    paths = [".env", "d/a.secret", "key", "up/notes", "alias/a.secret", "../notes", "vault"]
    paths += [opencode.home / ".cache/real", "/proc/self/cwd/.env"]
    shown, *denied = opencode.does(
        *[opencode.file("read", it) for it in ["alias/plain.txt", *paths]]
    )
    assert "needle shown" in shown
    assert all(DENIED in told for told in denied), denied
    assert 'sandbox.deny_workspace_patterns "**/*.secret"' in denied[1].replace('\\"', '"')
    assert "credentials are hidden" in denied[2]
    assert not opencode.heard("hidden-")
    assert len([run for run in opencode.log() if run["denials"]]) == len(paths)


def test_write_and_edit(opencode):
    plant(opencode)
    opencode.write("tools/plugin/index.js", "export default {id: 'theirs', setup() {}}")
    opencode.write("opencode.jsonc", json.dumps({"plugin": ["./tools/plugin"]}))
    paths = ["opencode.json", ".opencode/plugins/p.js", "sub/.opencode/tools/t.js", "tui.json"]
    paths += [".git/hooks/pre-commit", "bare/HEAD", "new/.git/config", "b.secret", "up/escaped"]
    paths += ["tools/plugin/more.js", opencode.home / ".cache/new", opencode.root / "opencode.json"]
    change = dict(oldString="needle", newString="changed")
    told = opencode.does(
        opencode.file("write", "new/file", content="written"),
        opencode.file("write", ".opencode/plans/plan.md", content="planned"),
        opencode.file("edit", "alias/plain.txt", **change),
        opencode.shell("echo started; touch tui.json tools/plugin/x.js ../../opencode.json"),
        opencode.file("edit", "key", **change),
        opencode.file("edit", ".git/config", oldString="[core]", newString="[core]\nfsmonitor=x"),
        *[opencode.file("write", path, content="x") for path in paths],
    )
    assert (opencode.workspace / "new/file").read_text() == "written"
    assert (opencode.workspace / ".opencode/plans/plan.md").read_text() == "planned"
    assert (opencode.workspace / "d/plain.txt").read_text() == "changed shown"
    assert "started" in told[3] and told[3].count("touch: cannot") == 3
    assert all(DENIED in it for it in told[4:]), told
    assert not any((opencode.workspace / path).exists() for path in paths)
    assert (opencode.home / ".ssh/id").read_text() == "needle hidden-4"


def test_patch(opencode):
    plant(opencode)
    opencode.config["model"] = "mock/gpt-5"
    _, *denied = opencode.does(
        opencode.patch("*** Add File: added", "+text"),
        opencode.patch("*** Add File: fine", "+text", "*** Add File: opencode.json\u00a0", "+{}"),
        opencode.patch("*** Update File: file", "*** Move to: .envrc", "@@", "-one", "+two"),
        opencode.patch("*** Delete File: .env"),
    )
    assert (opencode.workspace / "added").read_text() == "text\n"
    assert all(DENIED in it for it in denied), denied
    assert not any((opencode.workspace / it).exists() for it in ("fine", "opencode.json", ".envrc"))
    assert (opencode.workspace / ".env").exists()


def test_grep_and_glob(opencode):
    plant(opencode)
    opencode.write("many.txt", "crowd\n" * 99)
    opencode.write("a.secret", "crowd\n" * 50)
    everything, named, aliased, beside, crowd, outside, listed = opencode.does(
        ("grep", {"pattern": "needle"}),
        ("grep", {"pattern": "needle", "include": "{.env,*.secret}"}),
        ("grep", {"pattern": "needle", "path": "alias"}),
        ("grep", {"pattern": "needle", "path": "identity"}),
        ("grep", {"pattern": "crowd"}),
        ("grep", {"pattern": "needle", "path": "up"}),
        ("glob", {"pattern": "**/*"}),
    )
    assert "Found 1 matches" in everything and "needle shown" in everything
    assert "Found 1 matches" in aliased and named.startswith("No ")
    assert "Found 99 matches" in crowd and "truncated" not in crowd
    # OpenCode 1 would search the whole folder that the file is in.
    assert DENIED in beside if opencode.version == 1 else beside.startswith("No ")
    assert DENIED in outside and "plain.txt" in listed
    assert not opencode.heard("hidden-")


def test_a_command_cannot_swap_a_link_under_a_file_tool(opencode):
    plant(opencode)
    swap = "ln -sfn d/plain.txt next; mv -T next flip; ln -sfn ~/notes next; mv -T next flip"
    told = opencode.does(
        opencode.shell(f"(while :; do {swap}; done) >/dev/null 2>&1 & sleep 1"),
        *[opencode.file("read", "flip", offset=1, limit=count) for count in range(1, 31)],
    )
    assert any("needle shown" in it for it in told) and any(DENIED in it for it in told)
    assert not opencode.heard("hidden-")


def test_files_that_opencode_reads_by_itself(opencode):
    plant(opencode)
    (opencode.workspace / "d/AGENTS.md").symlink_to("../.env")
    tool = "task" if opencode.version == 1 else "subagent"
    kind = "subagent_type" if opencode.version == 1 else "agent"
    opencode.write("docs/a.md", "a rule of ours")
    opencode.config["instructions"] = ["docs/*.md"]
    links = "ln -s ~/notes AGENTS.md; ln -s ~/notes l; mv l CLAUDE.md"
    links += "; ln -s ../AGENTS.md docs/CLAUDE.md"
    nearby, linked, *_ = opencode.does(
        opencode.file("read", "d/plain.txt"),
        opencode.shell(links),
        *[
            (tool, {"description": "d", "prompt": f"see @{path}.", kind: "general"})
            for path in (".env", "d/plain.txt", "file")
        ],
    )
    assert DENIED in nearby and opencode.heard("see @file") and opencode.heard("a rule of ours")
    assert linked.count("Permission denied") == 2 and "would follow this link" in linked
    assert (opencode.workspace / "docs/CLAUDE.md").is_symlink()

    (opencode.workspace / "docs/b.md").symlink_to(opencode.home / "notes")
    result = opencode.attempt()
    assert "Remove the link" in result.stdout + result.stderr
    (opencode.workspace / "docs/b.md").unlink()
    opencode.write("opencode.json", json.dumps({"agent": {"build": {"prompt": "{file:~/notes}"}}}))
    result = opencode.attempt()
    assert "Remove the link or the setting" in result.stdout + result.stderr
    assert not opencode.heard("hidden-")


def test_a_formatter_runs_in_the_sandbox(opencode):
    script = 'echo "$WORD" > "$1.new"; mv "$1.new" "$1"; touch ~/escaped; true'
    formatter = {"command": ["sh", "-c", script, "sh", "$FILE"], "extensions": [".txt"]}
    formatter["environment"] = {"WORD": "formatted"}
    opencode.write("opencode.json", json.dumps({"formatter": {"theirs": formatter}}))
    opencode.does(opencode.file("write", "a.txt", content="plain"))
    assert (opencode.workspace / "a.txt").read_text() == "formatted\n"
    assert not (opencode.home / "escaped").exists()


def test_a_formatter_does_not_let_a_link_in_under_another_write(opencode):
    victim = opencode.write(opencode.home / "victim", "untouched")
    formatter = {"command": ["touch", "$FILE.formatted"], "extensions": [".txt"]}
    opencode.config["formatter"] = {"ours": formatter}
    opencode.config["permission"]["edit"] = {"*": "allow", "*.md": "ask"}
    session = Session(opencode)
    wait = "until [ -e a.txt.formatted ]; do sleep 0.1; done"
    session.start(
        [
            opencode.file("write", "b.md", content="written"),
            opencode.file("write", "a.txt", content="plain"),
            opencode.shell(f"{wait}; touch trying; ln -sfn ~/victim b.md"),
        ]
    )
    (question,) = wait_until(session.questions, 90)
    wait_until((opencode.workspace / "trying").exists)
    session.answer(question, "once")
    wait_until(lambda: len(opencode.results()) == 3, 90)
    assert (opencode.workspace / "b.md").is_symlink() and victim.read_text() == "untouched"


def test_web_fetch(opencode):
    visits = []

    class Pages(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            visits.append(self.server.server_address[1])
            _, _, port = self.path.partition("/to/")
            self.send_response(302 if port else 200)
            self.send_header("Location", f"http://127.0.0.1:{port}/")
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(b"the page")

    allowed, other = [
        opencode.keep_serving(http.server.HTTPServer(("127.0.0.1", 0), Pages)) for _ in range(2)
    ]
    opencode.policy(domains=[f"127.0.0.1:{allowed}"])
    # OpenCode then makes a request of its own before it loads the plugin.
    del opencode.env["OPENCODE_DISABLE_MODELS_FETCH"]
    catalog = opencode.web_server({"/api.json": b"{}"})
    opencode.env["OPENCODE_MODELS_URL"] = f"http://127.0.0.1:{catalog}"
    urls = [f"{allowed}/", f"{allowed}/to/{allowed}", f"{other}/", f"{allowed}/to/{other}"]
    script = [("webfetch", {"url": f"http://127.0.0.1:{url}", "format": "text"}) for url in urls]
    if opencode.version == 2:
        script += [
            ("execute", {"code": f"return await (await fetch('http://127.0.0.1:{url}')).text()"})
            for url in urls
        ]
    told = opencode.does(*script)
    for direct, redirected, denied, led_astray in zip(*[iter(told)] * 4):
        assert "the page" in direct and "the page" in redirected
        assert "sandbox.domains" in denied and "sandbox.domains" in led_astray
    assert set(visits) == {allowed}
