"""Someone who writes plugins with odh-plugin."""

import json
import shlex
import shutil
import subprocess

from harness import BUILD, User


def install_odh(prefix):
    install = [shutil.which("cmake"), "--install", BUILD, "--prefix", prefix]
    subprocess.run(install, check=True, capture_output=True, umask=0o002)
    return prefix


class Author(User):
    def tool(self, *args, **options):
        return self.call([self.prefix / "bin/odh-plugin", *map(str, args)], **options)

    def must(self, *argv, **options):
        result = self.call(list(map(str, argv)), **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def must_tool(self, *args):
        return self.must(self.prefix / "bin/odh-plugin", *args)

    def checks(self, command, file, *args, **options):
        """The checks of `validate` or `test`, by name."""
        result = self.tool(command, file, "--json", *args, **options)
        assert result.stdout, result.stderr
        report = json.loads(result.stdout)
        assert result.returncode == (0 if report["ok"] else 1)
        return {check["name"]: check for check in report["checks"]}

    def variant(self, kind, old="", new="", name="mine", link=None):
        """The C template with one edit, built with pkg-config's flags and no CMake."""
        shutil.rmtree(self.workspace / name, ignore_errors=True)
        self.must_tool("new", kind, name, "--lang", "c")
        source = self.workspace / name / "plugin.c"
        assert old in source.read_text()
        headers = "".join(f"#include <{it}.h>\n" for it in ("signal", "stdlib", "unistd"))
        source.write_text(headers + source.read_text().replace(old, new))
        asked = ["--cflags", "--libs"] if link is None else ["--cflags"]
        search = {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        flags = self.must("pkg-config", *asked, "odh-plugin", env=search) + (link or "")
        self.must("cc", "-shared", source, "-o", f"{name}.so", *shlex.split(flags))
        return self.workspace / f"{name}.so"


def failures(checks):
    return {name: it["detail"] for name, it in checks.items() if it["status"] == "failed"}
