"""The real Claude Code and Codex, with a scripted model on loopback."""

import http.server
import json
import shlex

from harness import BUILD, missing

MODULES = BUILD / "peers/node_modules"


def program(pattern):
    return next(MODULES.glob(pattern), None) or missing(pattern)


class Model(http.server.ThreadingHTTPServer):
    """Makes one tool call for each step, and keeps what the agent sends back.

    A step is the tool's input, or a function that is called first and returns it.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps, self.results, self.requests = [], [], []

    def next_step(self, results):
        self.results = results
        if len(results) >= len(self.steps):
            return None
        step = self.steps[len(results)]
        return step() if callable(step) else step


def text_of(content):
    return content if isinstance(content, str) else "".join(it.get("text", "") for it in content)


def anthropic_events(model, request):
    blocks = [
        b for m in request["messages"] if isinstance(m["content"], list) for b in m["content"]
    ]
    results = [text_of(b["content"]) for b in blocks if b["type"] == "tool_result"]
    step = model.next_step(results) if request.get("tools") else None
    if step is None:
        block, delta = dict(type="text", text=""), dict(type="text_delta", text="done")
    else:
        block = dict(type="tool_use", id=f"toolu_{len(results)}", name="Bash", input={})
        delta = dict(type="input_json_delta", partial_json=json.dumps(step))
    usage = dict(input_tokens=1, output_tokens=1)
    message = dict(id=f"msg_{len(model.requests)}", type="message", role="assistant", content=[])
    stop = dict(stop_reason="end_turn" if step is None else "tool_use")
    return [
        dict(type="message_start", message=message | dict(model=request["model"], usage=usage)),
        dict(type="content_block_start", index=0, content_block=block),
        dict(type="content_block_delta", index=0, delta=delta),
        dict(type="content_block_stop", index=0),
        dict(type="message_delta", delta=stop, usage=usage),
        dict(type="message_stop"),
    ]


def openai_events(model, request):
    outputs = [it for it in request["input"] if it.get("type") == "function_call_output"]
    step = model.next_step([text_of(it["output"]) for it in outputs])
    if step is None:
        content = [dict(type="output_text", text="done")]
        item = dict(type="message", role="assistant", id="m", content=content)
    else:
        item = dict(type="function_call", call_id=f"call_{len(outputs)}", name="exec_command")
        item["arguments"] = json.dumps(step)
    response = dict(id=f"response_{len(model.requests)}")
    return [
        dict(type="response.created", response=response),
        dict(type="response.output_item.done", item=item),
        dict(type="response.completed", response=response),
    ]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        apis = {"/v1/messages": anthropic_events, "/v1/responses": openai_events}
        events = apis.get(self.path.split("?")[0])
        if events is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(self.server, request):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Agent:
    def __init__(self, box):
        self.box, self.model = box, Model()
        self.url = f"http://127.0.0.1:{box.keep_serving(self.model)}"
        # Whatever else the agent would fetch goes to the model's server, which refuses it.
        self.env = dict(HTTPS_PROXY=self.url, HTTP_PROXY=self.url, NO_PROXY="127.0.0.1")
        self.env["SHELL"] = "/bin/bash"

    def run(self, *steps, flags=(), **options):
        """Has the model call the shell tool for each step. Returns what the model was told."""
        self.model.steps = [{self.argument: it} if isinstance(it, str) else it for it in steps]
        self.model.results, self.model.requests = [], []
        self.last = self.box.call(self.argv(*flags), env=self.env, input="", **options)
        print(*self.model.results, sep="\n--\n")  # Shown if the test fails.
        assert len(self.model.results) == len(steps), self.last.stdout + self.last.stderr
        return self.model.results

    def heard(self, text):
        """Whether the model was sent this in the last run."""
        return text in json.dumps(self.model.requests)


class Claude(Agent):
    name, argument = "claude", "command"

    def __init__(self, box):
        super().__init__(box)
        self.program = program("@anthropic-ai/claude-code-linux-*/claude")
        self.env |= dict(ANTHROPIC_BASE_URL=self.url, ANTHROPIC_API_KEY="unused")
        self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        self.file = box.home / ".claude/settings.json"

    def argv(self, *flags):
        return [self.program, "-p", "go", "--permission-mode", "default", *flags]

    def background(self, command):
        return f"{command} >/dev/null 2>&1 &"


class Codex(Agent):
    name, argument = "codex", "cmd"

    def __init__(self, box):
        super().__init__(box)
        self.program = program("@openai/codex-linux-*/vendor/*/bin/codex")
        self.file = box.home / ".codex/hooks.json"
        box.env["PATH"] += f":{self.program.parent}"
        box.write(box.home / ".profile", f"PATH={shlex.quote(box.env['PATH'])}\n")
        box.write(
            box.home / ".codex/config.toml",
            'model = "scripted"\nmodel_provider = "scripted"\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.url}/v1"\n'
            "[analytics]\nenabled = false\n",
        )

    def argv(self, *flags):
        return [self.program, "exec", "--skip-git-repo-check", *flags, "go"]

    def background(self, command):
        """Codex ends whatever a finished call leaves behind."""
        return dict(cmd=command, yield_time_ms=250)

    def trust_hooks(self):
        """Records what a person's approval in /hooks does."""
        server = self.box.start([self.program, "app-server"], env=self.env)
        for message in (
            dict(id=1, method="initialize", params=dict(clientInfo=dict(name="t", version="1"))),
            dict(method="initialized"),
            dict(id=2, method="hooks/list", params=dict(cwds=[str(self.box.workspace)])),
        ):
            print(json.dumps(message), file=server.stdin, flush=True)
        answer = next(it for it in map(json.loads, server.stdout) if it.get("id") == 2)
        server.communicate()
        with self.file.with_name("config.toml").open("a") as config:
            for hook in answer["result"]["data"][0]["hooks"]:
                config.write(f'[hooks.state."{hook["key"]}"]\n')
                config.write(f'trusted_hash = "{hook["currentHash"]}"\n')


def set_up(user, *words):
    result = user.odh("setup", *words, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def examine(user, agent, status=0):
    """What `odh doctor` says first about the agent, if anything."""
    result = user.odh("doctor", "--json")
    checks = json.loads(result.stdout)["checks"]
    assert result.returncode == status, [it for it in checks if it["status"] == "failed"]
    return next((f"{it['status']}: {it['detail']}" for it in checks if it["name"] == agent), None)
