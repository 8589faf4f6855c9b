"""Runs its arguments beside a real Docker and a scripted model, in the engine's namespace.

ODH_GIVEN tells that program the user's variables, odh's settings, and a devcontainer for OpenCode.
"""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

SKIPPED = 77


def main(argv):
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))
    engines, hosted, harness = map(import_module, ("engines", "hosted", "harness"))
    with engines.Engine("docker") as engine:
        user = engines.EngineUser(engine.folder("user"), harness.BUILD, engine)
        with hosted.Hosted(user) as agent:
            given = {
                "env": user.env,
                "environments": agent.settings,
                "devcontainer": json.loads(agent.describe().read_text()),
            }
            env = os.environ | {"ODH_GIVEN": json.dumps(given)}
            return subprocess.run(engine.inside(argv, cwd=os.getcwd()), env=env).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except pytest.skip.Exception as lack:
        print(lack, file=sys.stderr)
        sys.exit(SKIPPED)
