"""A throwaway user of the Windows build. ctest names the build and the wine to run it with."""

import json
import os
import shutil

from harness import BUILD, User


def windows_path(path):
    """Wine shows the whole file system as drive Z."""
    return f"Z:{path}"


def native(path):
    return windows_path(path).replace("/", "\\")


class WineUser(User):
    """The end-to-end tests' user. Their home is also HOME on the Windows side, and ~/bin is on
    their PATH. Other variables reach Windows programs as they are."""

    def __init__(self, root):
        super().__init__(root)
        (self.home / "bin").mkdir()
        self.env["WINEHOME"] = windows_path(self.home)
        self.env["WINEPATH"] = native(self.home / "bin")

    def exe_argv(self, program, *args):
        return [os.environ["ODH_WINE"], str(self.prefix / program), *map(str, args)]

    def odh_argv(self, *args):
        return self.exe_argv("bin/odh.exe", *args)

    def plugin_tool(self, *args):
        return self.call(self.exe_argv("bin/odh-plugin.exe", *args))


class SrtWinUser(WineUser):
    """Has the stand-in for srt-win, and has named it as their backend."""

    def __init__(self, root):
        super().__init__(root)
        self.tools = root / "srt tools"
        self.tools.mkdir()
        shutil.copy(BUILD / "tests/wine/srt-win.exe", self.tools)
        shutil.copy(BUILD / "tests/wine/errand.exe", self.home / "bin")
        self.env["SRT_WIN_PATH"] = native(self.tools / "srt-win.exe")
        self.env["OLS_SANDBOX"] = "srt-win"

    def run(self, *args, **options):
        return self.odh("run", *args, **options)

    def errand(self, *args, **options):
        return self.run("--", "errand", *args, **options)

    def calls(self):
        return [json.loads(line) for line in (self.tools / "calls").read_text().splitlines()]

    def steps(self):
        """What was asked of srt-win, less the questions."""
        names = [" ".join(each["args"][:2]).split(" -")[0] for each in self.calls()]
        return [name for name in names if not name.endswith("status")]

    def is_tidy(self):
        folders = list(self.home.glob(".local/state/opendevhub/runs/*"))
        return not folders and not list(self.tools.glob("grant-[0-9]*"))
