"""Real OpenCode in the environments of an engines.EngineUser, with a scripted model."""

import http.server
import json
import shutil
import threading

from environments import describe, links_of
from harness import wait_until
from opencode import OFFLINE, PROGRAMS, Model, peer

KEY = "key-of-the-model-5521"
# Where a container finds the engine's namespace.
GATEWAYS = {"docker": "172.17.0.1", "podman": "10.88.0.1", "rootless": "127.0.0.1"}


class Obedient(Model):
    """Does as the prompt says. "run COMMAND" calls the shell tool, "delegate PROMPT" a subagent,
    "ask TEXT" asks the user, and "fail" is refused. Then, and to any other prompt, it says
    "You said: PROMPT". Each answer takes 1000 tokens and gives 100."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        messages = request["messages"]
        at = max(n for n, message in enumerate(messages) if message["role"] == "user")
        prompt = messages[at]["content"]
        prompt = prompt if isinstance(prompt, str) else prompt[0]["text"]
        verb, _, rest = prompt.splitlines()[-1].partition(" ")
        tools = {tool["function"]["name"] for tool in request.get("tools", [])}
        if tools and verb == "fail":
            return self.send_error(400, "the model says no")
        task = {"description": "part", "prompt": rest}
        options = [{"label": "This", "description": "one"}]
        question = {"question": rest, "header": "Choose", "options": options}
        calls = {
            "ask": {"question": {"questions": [question]}},
            "run": {"bash": {"command": rest}, "shell": {"command": rest}},
            "delegate": {
                "task": task | {"subagent_type": "general"},
                "subagent": task | {"agent": "general"},
            },
        }.get(verb, {})
        delta = {"content": f"You said: {prompt}" if tools else "A title"}
        for name in tools & calls.keys() if at == len(messages) - 1 else []:
            call = {"name": name, "arguments": json.dumps(calls[name])}
            delta = {"tool_calls": [dict(index=0, id=f"c{at}", type="function", function=call)]}
        self.answer(delta, usage={"prompt_tokens": 1000, "completion_tokens": 100})


def installed(engine, path):
    """A copy of the npm package that holds this program, which the engine's users can reach."""
    package, modules = path.partition("/bin/")[0], engine.root / "node_modules"
    if not (modules / package).exists():
        shutil.copytree(peer(package), modules / package)
    return modules / path


class Hosted:
    """Gives the user an OpenCode config for that model, whose key is in MODEL_KEY. Commands that
    start with `touch` need permission. Use it in a `with` statement."""

    def __init__(self, user, version=2):
        self.user, self.program = user, installed(user.engine, PROGRAMS[version])
        with user.engine.network():
            self.model = http.server.ThreadingHTTPServer(("", 0), Obedient)
        self.requests = self.model.requests = []
        threading.Thread(target=self.model.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://{GATEWAYS[user.engine.kind]}:{self.model.server_port}/v1"
        about = {
            "tool_call": True,
            "limit": {"context": 900000, "output": 4096},
            "cost": {"input": 3, "output": 15},
        }
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": url, "apiKey": "{env:MODEL_KEY}"},
            "models": {"m": about, "other": about},
        }
        self.config = {
            "model": "mock/m",
            "enabled_providers": ["mock"],
            "provider": {"mock": provider},
            "permission": {"bash": {"*": "allow", "touch *": "ask"}},
        }
        self.save()
        user.env["MODEL_KEY"] = KEY
        # The `environments` section of odh's config, for a test that writes more of that.
        self.settings = {"opencode": str(self.program), "provider_keys": ["MODEL_KEY"]}
        user.configure(environments=self.settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.model.shutdown()
        self.model.server_close()

    def save(self):
        self.user.write(self.user.home / ".config/opencode/opencode.json", json.dumps(self.config))

    def describe(self, folder=".", **settings):
        """Writes a devcontainer.json in which OpenCode works offline."""
        usual = {"image": self.user.engine.for_opencode, "containerEnv": OFFLINE}
        return describe(self.user, folder, **usual | settings)

    def attempt(self, *args):
        """Calls odh's client of OpenCode. It takes a server, and one environment."""
        driver = self.user.prefix / "drivers/agent-driver"
        return self.user.call(
            [driver, links_of(self.user)[0], f"/workspaces/{self.user.workspace.name}", *args]
        )

    def call(self, *args):
        result = self.attempt(*args)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def prompt(self, conversation, text, model="", agent=""):
        return self.call("prompt", conversation, text, model, agent)

    def settled(self, conversation):
        """How it stands once it no longer works."""
        return wait_until(
            lambda: (now := self.call("show", conversation))["state"] != "working" and now, 60
        )


def agent_when(api, state, holds=lambda agent: True):
    """Waits for the only environment's agent to be so."""
    seen = []

    def look():
        seen[:] = api("GET", "agents")["agents"]
        return next((it for it in seen if it["state"] == state and holds(it)), None)

    try:
        return wait_until(look, 60)
    except AssertionError as error:
        raise AssertionError(f"the agents are {seen}") from error
