"""A user who has srt, and stand-ins for nono and fence."""

import json
import shutil
from pathlib import Path

import pytest
from box import Box
from harness import BUILD, missing, need

SRT = BUILD / "peers/node_modules/.bin/srt"


def using(*backends):
    return pytest.mark.parametrize("wrapper", backends, indirect=True)


class WrapperUser(Box):
    def __init__(self, root, prefix, backend):
        super().__init__(root, prefix, "native")
        self.backend = backend
        self.tools = root / "tools"
        self.tools.mkdir()
        self.env["PATH"] = f"{self.tools}:{self.env['PATH']}"
        self.provide(backend)

    def provide(self, name):
        if name != "srt":
            shutil.copyfile(Path(__file__).with_name("stand_in.py"), self.tools / name)
            return (self.tools / name).chmod(0o755)
        for helper in ("bwrap", "socat", "rg"):
            need(helper)
        (self.tools / "srt").symlink_to(SRT if SRT.exists() else missing("srt"))
        (self.tools / "node").symlink_to(shutil.which("node") or missing("node"))

    def last_call(self):
        return json.loads((self.tools / "calls").read_text().splitlines()[-1])

    def private_folders(self):
        return list(self.home.glob(".local/state/opendevhub/runs/*"))
