"""Runs its arguments beside a real Docker and a scripted model, in the engine's namespace.

ODH_GIVEN tells that program the user's variables, odh's settings, and a devcontainer for OpenCode.
After --node, `ssh far` leads to another machine, with the same image and model.
"""

import http.server
import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import pytest

SKIPPED = 77


def add_node(stack, user, agent):
    """Returns the address whose /cut and /mend act on the link to it."""
    node = stack.enter_context(import_module("ssh_node").SshNode("docker", user.engine))
    node.introduce(user)
    node.host(agent)

    class Cable(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            {"/cut": node.cut, "/mend": node.mend}[self.path]()
            self.send_response(204)
            self.end_headers()

    with user.engine.network():
        server = http.server.HTTPServer(("127.0.0.1", 0), Cable)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main(argv):
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))
    engines, hosted, harness = map(import_module, ("engines", "hosted", "harness"))
    with ExitStack() as stack:
        engine = stack.enter_context(engines.Engine("docker"))
        user = engines.EngineUser(engine.folder("user"), harness.BUILD, engine)
        agent = stack.enter_context(hosted.Hosted(user))
        given = {
            "env": user.env,
            "environments": agent.settings,
            "devcontainer": json.loads(agent.describe().read_text()),
        }
        if argv[0] == "--node":
            argv = argv[1:]
            given["cable"] = add_node(stack, user, agent)
        env = os.environ | {"ODH_GIVEN": json.dumps(given)}
        return subprocess.run(engine.inside(argv, cwd=os.getcwd()), env=env).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except pytest.skip.Exception as lack:
        print(lack, file=sys.stderr)
        sys.exit(SKIPPED)
