"""A throwaway user of the Windows build. ctest names the build and the wine to run it with."""

import os

from harness import User


def windows_path(path):
    """Wine shows the whole file system as drive Z."""
    return f"Z:{path}"


class WineUser(User):
    """The end-to-end tests' user. Their home is also HOME on the Windows side, and ~/bin is on
    their PATH. Other variables reach Windows programs as they are."""

    def __init__(self, root):
        super().__init__(root)
        (self.home / "bin").mkdir()
        self.env["WINEHOME"] = windows_path(self.home)
        self.env["WINEPATH"] = windows_path(self.home / "bin").replace("/", "\\")

    def exe_argv(self, program, *args):
        return [os.environ["ODH_WINE"], str(self.prefix / program), *map(str, args)]

    def odh_argv(self, *args):
        return self.exe_argv("bin/odh.exe", *args)

    def plugin_tool(self, *args):
        return self.call(self.exe_argv("bin/odh-plugin.exe", *args))
