"""Windows' spellings of a path, as `odh why` and OpenCode's file tools meet them."""

import json
import uuid

import pytest
from box import running
from harness import wait_until
from wine_user import native, windows_path


def spellings(path):
    plain = native(path)
    folder, _, name = plain.rpartition("\\")
    return [
        plain,
        windows_path(path),
        plain.upper(),
        plain.lower(),
        "\\\\?\\" + plain,
        plain[2:],
        plain + "::$DATA",
        f"{folder}\\nowhere\\..\\{name}",
    ]


class Link:
    """Speaks to `odh opencode-server` as the plugin does."""

    def __init__(self, user, version):
        self.process = user.start(user.odh_argv("opencode-server"))
        self.key = "filePath" if version == 1 else "path"
        project = native(user.workspace)
        place = dict(directory=project, worktree=project)
        self.wiring = self.ask("start", version=version, port=0, scope="s", options={}, **place)
        assert self.wiring.get("notices") == [], self.wiring

    def ask(self, op, **message):
        print(1, json.dumps({"op": op} | message), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line.startswith("1 "), line + self.process.stderr.read()
        return json.loads(line[2:])

    def call(self, op, tool, args, **more):
        return self.ask(op, tool=tool, session="s", call="c", args=args, **more)

    def refusal(self, tool, path):
        return self.call("before", tool, {self.key: path}).get("error", "")


@pytest.fixture(params=[1, 2])
def link(box, request):
    box.write(".env", "KEY=1")
    box.write("src/main.c")
    box.write(box.home / ".ssh/id_rsa")
    return Link(box, request.param)


def test_why(user):
    source, secret = user.write("src/main.c"), user.write(".env", "KEY=1")
    key = user.write(user.home / "AppData/Roaming/GitHub CLI/hosts.yml")
    for question, path, status, rule in (
        ("--write", "src\\main.c", 0, "the workspace"),
        ("--write", native(source).upper(), 0, "the workspace"),
        ("--read", native(secret).upper() + "::$DATA", 1, ".env"),
        ("--read", ".env.", 1, "names"),
        ("--read", native(key), 1, "credentials are hidden"),
        ("--write", ".VSCODE\\tasks.json", 1, "default"),
        ("--read", "c:\\windows\\win.ini", 0, "a system folder"),
        ("--write", "c:\\windows\\win.ini", 1, "default"),
        ("--host", "github.com", 0, "github.com"),
        ("--host", "example.com", 1, "sandbox.domains"),
    ):
        result = user.odh("why", question, path)
        assert (result.returncode, rule in result.stdout) == (status, True), (path, result)
    user.configure(sandbox={"deny_binaries": ["aws"]})
    assert [user.odh("why", "--exec", name).returncode for name in ("AWS.cmd", "cmd")] == [1, 0]


def test_every_spelling_gets_the_files_own_verdict(box, link):
    def through_git_bash(path):
        return [*spellings(path), f"/z{path}", f"/cygdrive/z{path}"]

    for path in ["src\\main.c", *through_git_bash(box.workspace / "src/main.c")]:
        assert link.refusal("read", path) == link.refusal("edit", path) == "", path
    for path in [".ENV", *through_git_bash(box.workspace / ".env")]:
        assert ".env" in link.refusal("read", path), path
    for path in ["..\\.SSH\\id_rsa", *through_git_bash(box.home / ".ssh/id_rsa")]:
        assert "credentials are hidden" in link.refusal("read", path), path


def test_what_only_looks_like_the_project_is_refused(box, link):
    for path in (".env.", ".env ", "NUL", "src\\con.txt", "/1/file", "\\\\?\\GLOBALROOT\\a"):
        assert "denied" in link.refusal("write", path), path
    for path in (".Envrc", "OPENCODE.JSON", ".VSCode\\tasks.json", ".GIT\\config"):
        assert "denied" in link.refusal("write", path), path
    assert link.refusal("write", "src\\new folder\\é.c") == ""
    if link.key == "path":
        assert "credentials are hidden" in link.refusal("read", "~\\.ssh\\id_rsa")


def test_searches_leave_hidden_files_out(box, link):
    args = {"path": native(box.workspace).lower()}
    assert windows_path(box.workspace / ".env") in link.call("before", "grep", args)["hidden"]
    secret, source = (native(box.workspace / name) for name in (".env", "src/main.c"))
    found = f"Found 2 matches\n{secret}:\n  Line 1: KEY=1\n\n{source}:\n  Line 1: KEY\n"
    shown = link.call("after", "grep", args, output=found)["output"]
    assert shown == f"Found 1 matches\n{source}:\n  Line 1: KEY\n"


def test_the_agents_commands_run_side_by_side_and_end_with_it(box, link):
    shell = link.wiring["wrapper"].removeprefix("Z:")
    env = {"ODH_AGENT": link.wiring["socket"]}
    result = box.call(box.exe_argv(shell, "-c", 'echo "a  b"&& exit 3'), env=env)
    assert (result.returncode, result.stdout) == (3, '"a  b"\n'), result.stderr
    assert "exec" in box.steps()

    mark = uuid.uuid4().hex
    server = box.start(box.exe_argv(shell, "--mcp", "mine", "errand", "leave", mark), env=env)
    assert server.stdout.readline() == "ready\n", server.stderr.read()
    assert box.call(box.exe_argv(shell, "-c", "exit 4"), env=env).returncode == 4
    link.process.stdin.close()
    assert server.wait(60) == 143
    wait_until(lambda: not running(mark) and box.is_tidy())
    assert link.process.wait(60) == 0
