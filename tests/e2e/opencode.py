"""A user of real OpenCode, whose model is a script on loopback."""

import http.server
import json
import re
import shutil
import urllib.request
from base64 import b64encode

import pytest
from box import Box
from harness import BUILD, free_port, missing, need

PEERS = BUILD / "peers/node_modules"
PROGRAMS = {1: "opencode-linux-x64/bin/opencode", 2: "@opencode/cli-linux-x64/bin/opencode"}
PASSWORD = "server-password-7731"
OFFLINE = {
    f"OPENCODE_DISABLE_{what}": "1"
    for what in "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD FREE_MODELS".split()
} | {"npm_config_offline": "true"}


def only(version):
    return pytest.mark.parametrize("opencode", [version], ids=[f"v{version}"], indirect=True)


def peer(path):
    return PEERS / path if (PEERS / path).exists() else missing(path)


class Model(http.server.BaseHTTPRequestHandler):
    """Makes the next step of the script: a call, or a list of calls to run side by side."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        agent = self.server.agent
        ours = request.get("tools") and "follow the script" in json.dumps(request["messages"])
        done = sum(bool(message.get("tool_calls")) for message in request["messages"])
        agent.requests.append(request)
        delta = {"content": "done"}
        if ours:
            agent.last = request
        if ours and done < len(agent.script):
            step = agent.script[done]
            step = step() if callable(step) else step
            delta = {"tool_calls": []}
            for n, (name, arguments) in enumerate(step if isinstance(step, list) else [step]):
                call = {"name": name, "arguments": json.dumps(arguments)}
                delta["tool_calls"] += [
                    dict(index=n, id=f"c{done}-{n}", type="function", function=call)
                ]
        self.answer(delta)

    def answer(self, delta, **more):
        reason = "tool_calls" if "tool_calls" in delta else "stop"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice, rest in ({"delta": delta}, {}), ({"delta": {}, "finish_reason": reason}, more):
            chunk = {"choices": [{"index": 0} | choice]} | rest
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


class Agent(Box):
    def __init__(self, root, prefix, version):
        super().__init__(root, prefix, "unserved")
        need("rg")
        self.version, self.program = version, peer(PROGRAMS[version])
        self.script, self.requests, self.last = [], [], None
        model = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Model)
        model.agent = self
        options = {"baseURL": f"http://127.0.0.1:{self.keep_serving(model)}/v1", "apiKey": "x"}
        about = {"tool_call": True, "limit": {"context": 900000, "output": 4096}}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options}
        self.plugin = str(prefix / "share/odh/opencode")
        self.config_file = self.home / ".config/opencode/opencode.json"
        self.config = {
            "model": "mock/m",
            "enabled_providers": ["mock"],
            "provider": {"mock": provider | {"models": {"m": about, "gpt-5": about}}},
            "permission": {"external_directory": "allow", "read": "allow", "doom_loop": "allow"},
            "plugin": [self.plugin],
        }
        self.env |= OFFLINE | {"OPENCODE_SERVER_PASSWORD": PASSWORD}
        node = shutil.which("node") or missing("node")
        self.env["PATH"] += ":" + node.removesuffix("/node")
        # Without these, OpenCode 1 waits for npm.
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        self.write(self.config_file.with_name("package-lock.json"), json.dumps(lock))
        self.config_file.with_name("node_modules").mkdir()
        self.repository()

    def shell(self, command, **more):
        return ("bash" if self.version == 1 else "shell"), {"command": command} | more

    def file(self, tool, path, **more):
        return tool, {"filePath" if self.version == 1 else "path": str(path)} | more

    def patch(self, *lines):
        text = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
        return ("apply_patch" if self.version == 1 else "patch"), {"patchText": text}

    def mcp(self, server, tool, **arguments):
        if self.version == 1:
            return f"{server}_{tool}", arguments
        return "execute", {"code": f"return await tools.{server}.{tool}({json.dumps(arguments)})"}

    def save(self):
        if self.config is not None:
            self.write(self.config_file, json.dumps(self.config))

    def results(self):
        messages = self.last["messages"] if self.last else []
        return [str(message["content"]) for message in messages if message["role"] == "tool"]

    def tools(self):
        return {it["function"]["name"]: it["function"] for it in self.last["tools"]}

    def attempt(self, *script):
        self.save()
        self.script, self.last = script, None
        alone = ["--standalone"] if self.version == 2 else []
        argv = [
            self.program,
            "run",
            *alone,
            "--format",
            "json",
            "--title",
            "t",
            "follow the script",
        ]
        return self.call(argv, input="", env={"PWD": str(self.workspace)})

    def does(self, *script):
        """Has the model make these calls. Returns what it was told of each."""
        result = self.attempt(*script)
        assert len(self.results()) == len(script), (self.results(), result.stdout, result.stderr)
        return self.results()

    def heard(self, text):
        """Whether the model was ever sent this."""
        return text in json.dumps(self.requests)

    def log(self):
        return json.loads(self.odh("log", "--json").stdout)


class Session:
    """A conversation in `opencode serve`, where a person can answer and interrupt."""

    def __init__(self, agent):
        agent.save()
        self.agent, self.port, self.v2 = agent, free_port(), agent.version == 2
        self.process = agent.start([agent.program, "serve", "--port", str(self.port)])
        while not re.search("listening on", line := self.process.stdout.readline()):
            assert line, self.process.stderr.read()
        body = {"title": "t"} | (
            {"location": {"directory": str(agent.workspace)}} if self.v2 else {}
        )
        self.path = f"/session/{self.call('/session', body)['id']}"

    def call(self, path, body=None, directory=None):
        headers = {
            "Authorization": "Basic " + b64encode(f"opencode:{PASSWORD}".encode()).decode(),
            "Content-Type": "application/json",
            "x-opencode-directory": str(directory or self.agent.workspace),
        }
        url = f"http://127.0.0.1:{self.port}{'/api' if self.v2 else ''}{path}"
        request = urllib.request.Request(
            url, None if body is None else json.dumps(body).encode(), headers
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=90
        ) as reply:
            answer = json.loads(reply.read() or "null")
        return answer.get("data", answer) if isinstance(answer, dict) else answer

    def start(self, *script):
        self.agent.script = script
        if self.v2:
            self.call(self.path + "/prompt", {"text": "follow the script"})
        else:
            self.call(
                self.path + "/prompt_async",
                {"parts": [dict(type="text", text="follow the script")]},
            )

    def questions(self):
        return self.call("/permission/request" if self.v2 else "/permission")

    def answer(self, question, word):
        if self.v2:
            self.call(f"{self.path}/permission/{question['id']}/reply", {"decision": word})
        else:
            self.call(f"/permission/{question['id']}/reply", {"reply": word})

    def interrupt(self):
        self.call(self.path + ("/interrupt" if self.v2 else "/abort"), {})
