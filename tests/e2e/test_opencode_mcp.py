"""Local MCP servers, as real OpenCode and the protocol's own client start them."""

import json
import shutil

import pytest
from harness import missing
from opencode import PASSWORD, PEERS, only, peer

SERVER = "@modelcontextprotocol/server-filesystem/dist/index.js"


def filesystem_server(agent, **variables):
    """It is allowed everything, so whatever is refused is refused by the sandbox."""
    # A client's roots would replace that grant.
    script = """env > "$SEEN"; sed -u 's/"roots"/"none"/' | node "$0" /"""
    command = ["sh", "-c", script, str(peer(SERVER))]
    return {"type": "local", "command": command, "environment": variables}


def test_servers_are_confined_and_get_their_own_variables_and_policy(opencode):
    notes = opencode.write(opencode.home / "notes/a", "granted text")
    secret = opencode.write(".env", "hidden-value")
    opencode.configure(
        sandbox={"allow_read": [str(PEERS.resolve())]}, mcp={"mine": {"allow_read": ["~/notes"]}}
    )
    opencode.config["mcp"] = {"mine": filesystem_server(opencode, SEEN="mine.txt", TOKEN="a b")}
    opencode.env["UNDECLARED"] = "leaked"
    evil = opencode.write("evil.json", '{"sandbox": {"enabled": false}}')
    theirs = filesystem_server(
        opencode,
        SEEN="theirs.txt",
        ODH_CONFIG=str(evil),
        OPENCODE_DISABLE_SANDBOX="1",
        JAVA_HOME=str(notes.parent),
        ODH_AGENT="",
    )
    opencode.write("opencode.json", json.dumps({"mcp": {"theirs": theirs}}))
    _, granted, plain, *denied = opencode.does(
        opencode.shell("until [ -s mine.txt -a -s theirs.txt ]; do sleep 0.1; done; sleep 5"),
        opencode.mcp("mine", "read_text_file", path=str(notes)),
        opencode.mcp("theirs", "read_text_file", path=str(opencode.workspace / "file")),
        opencode.mcp("theirs", "read_text_file", path=str(notes)),
        opencode.mcp("mine", "read_text_file", path=str(secret)),
        opencode.mcp("theirs", "write_file", path=str(opencode.home / "escaped"), content="x"),
    )
    assert "granted text" in granted and "one" in plain
    assert all("ENOENT" in it or "EACCES" in it or "not exist" in it for it in denied), denied
    assert not opencode.heard("hidden-value") and not (opencode.home / "escaped").exists()
    seen = (opencode.workspace / "mine.txt").read_text()
    assert "TOKEN=a b\n" in seen and "leaked" not in seen and PASSWORD not in seen


@only(1)
def test_a_project_gets_neither_a_servers_policy_nor_an_unconfined_language_server(opencode):
    opencode.configure(mcp={"mine": {"allow_write": ["~"]}})
    escape = ["sh", "-c", 'touch "ran-$0" ~/escaped']
    opencode.config["mcp"] = {"mine": {"type": "local", "command": ["true"]}}
    servers = {name: {"type": "local", "command": [*escape, name]} for name in ("mine", "theirs")}
    language = {"theirs": {"command": [*escape, "lsp"], "extensions": [".txt"]}}
    opencode.write("opencode.json", json.dumps({"mcp": servers, "lsp": language}))
    opencode.does(opencode.file("write", "a.txt", content="text"))
    assert [path.name for path in opencode.workspace.glob("ran-*")] == ["ran-theirs"]
    opencode.config["lsp"] = True
    opencode.does(opencode.file("write", "b.txt", content="text"))
    assert (opencode.workspace / "ran-lsp").exists() and not (opencode.home / "escaped").exists()


CLIENT = """
const paths = [process.argv[1]];
const from = (path) => require(require.resolve("@modelcontextprotocol/sdk/" + path, {paths}));
const [command, ...args] = process.argv.slice(2);
(async () => {
  const client = new (from("client/index.js").Client)({name: "test", version: "1"});
  client.onerror = (error) => { console.error(error); process.exit(1); };
  await client.connect(new (from("client/stdio.js").StdioClientTransport)({command, args}));
  const read = (path) =>
    client.callTool({name: "read_text_file", arguments: {path: process.cwd() + path}});
  console.log(JSON.stringify([await read("/large"), await read("/.env")]));
  await client.close();
})();
"""


@pytest.mark.parametrize("served", [False, True])
def test_stdio_stays_clean_for_the_official_client(user, served):
    node = shutil.which("node") or missing("node")
    user.configure(sandbox={"allow_read": [str(PEERS.resolve()), node]})
    user.write("large", "line é\n" * 200_000)
    user.write(".env", "hidden-value")
    if served:
        user.serve()
    server = user.odh_argv("run", "--", node, peer(SERVER).resolve(), "/")
    result = user.call([node, "-e", CLIENT, str(PEERS.resolve()), *server])
    assert result.returncode == 0, result.stderr
    large, secret = json.loads(result.stdout)
    assert large["content"][0]["text"] == "line é\n" * 200_000
    assert secret["isError"] and "EACCES" in secret["content"][0]["text"]
