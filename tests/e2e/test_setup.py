"""How the scripts decide what to install, against a stand-in for the package manager."""

import pytest
from harness import PATH, ROOT

WANTED = "present on_path sh\nwidget-package on_path widget"


@pytest.fixture
def provide(user):
    tools = user.workspace
    apt = f'echo "$*" >>{tools}/calls; case "$*" in *install*) $ON_INSTALL ;; esac'
    for name, body in {"apt-get": apt, "sudo": 'exec "$@"'}.items():
        user.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
    user.write("calls")

    def run(system, wanted=WANTED, on_install=f"cp /bin/true {tools}/widget"):
        script = f'set -euo pipefail; . "{ROOT}/scripts/lib/prerequisites.sh"; provide "$@"'
        env = {"PATH": f"{tools}:{PATH}", "ON_INSTALL": on_install}
        result = user.call(["bash", "-c", script, "-", system, wanted], env=env)
        return result, (tools / "calls").read_text().splitlines()

    return run


@pytest.mark.parametrize("system", ["debian-12", "ubuntu-24.04"])
def test_installs_only_what_is_missing_and_only_once(provide, system):
    result, calls = provide(system)
    assert result.returncode == 0
    assert calls[-1].endswith("--no-remove widget-package")
    again, later_calls = provide(system)
    assert (again.returncode, again.stdout, later_calls) == (0, "", calls)


def test_elsewhere_it_lists_what_is_missing(provide):
    result, calls = provide("fedora-42")
    assert (result.returncode, calls) == (1, [])
    assert result.stdout.endswith(": widget-package\n")
    assert provide("fedora-42", "present on_path sh")[0].returncode == 0


@pytest.mark.parametrize("on_install", ["false", "true"])
def test_an_install_that_fails_or_does_not_help_is_an_error(provide, on_install):
    result, _ = provide("debian-12", on_install=on_install)
    assert result.returncode == 1 and "widget-package" in result.stdout.splitlines()[-1]


def test_an_unknown_group_is_bad_usage(user):
    result = user.call([ROOT / "scripts/setup", "everything"])
    assert result.returncode == 2 and "usage" in result.stderr
