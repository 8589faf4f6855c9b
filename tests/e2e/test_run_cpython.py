"""CPython's tests of files, processes and sockets end the same way inside as outside."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import missing

MODULES = ["test.test_os", "test.test_shutil", "test.test_subprocess", "test.test_socket"]

# How a case that passes outside may end inside, and why. docs/compatibility.md has the same list.
ONE_USER = ("fail", "only the caller's user and group exist inside, so naming another is EINVAL")
NO_TRUSTED = ("skip", "root cannot set the trusted.* attribute with which these probe for support")
EXPECTED = {
    "test_os.ChownFileTests.test_chown_with_root": ONE_USER,
    "test_os.ChownFileTests.test_chown_without_permission": ONE_USER,
    "test_subprocess.POSIXProcessTestCase.test_group": ONE_USER,
    "test_subprocess.POSIXProcessTestCase.test_user": ONE_USER,
    "test_shutil.TestCopy.test_copy2_xattr": NO_TRUSTED,
    "test_shutil.TestCopy.test_copyxattr": NO_TRUSTED,
    "test_shutil.TestCopy.test_copyxattr_symlinks": NO_TRUSTED,
    "test_socket.GeneralModuleTests.test_sethostname": ("skip", "root cannot rename the host"),
}
# And those that are skipped outside.
NO_OVERRIDE = ("pass", "root cannot override file modes inside, so the case can run")
EXPECTED |= {
    "test_shutil.TestRmTree.test_on_error": NO_OVERRIDE,
    "test_shutil.TestWhich.test_non_matching_mode": NO_OVERRIDE,
    "test_shutil.TestWhichBytes.test_non_matching_mode": NO_OVERRIDE,
}


def own_network(box):
    """A command and options that start a program as the same user, with only a loopback."""
    script = 'ip link set lo up; exec setpriv {} "$@"'
    if os.geteuid() != 0:
        flags, user = ["--map-current-user", "--keep-caps"], "--inh-caps=-all --ambient-caps=-all"
    else:
        # A user namespace would hide the differences that the sandbox's own one makes.
        flags, user = [], "--reuid={0} --regid={0} --clear-groups".format(box.uid or 0)
    argv = ["unshare", *flags, "--net", "--uts", "sh", "-ec", script.format(user), "sh"]
    return argv, dict(user=None, group=None, extra_groups=None)


def start_cases(box, wrapper, options, names):
    folder = Path(box.host("mktemp -d -p $PWD").strip())
    argv = [*wrapper, sys.executable, "-B", "../cpython_cases.py", "results.json", *names]
    with open(folder / "output", "w") as output:
        process = box.start(
            argv, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    return process, folder


def outcomes(started):
    found = {}
    for process, folder in started:
        assert process.wait(400) == 0, (folder / "output").read_text()
        found |= json.loads((folder / "results.json").read_text())
    return found


def compare(box, groups):
    """Runs each group of names in a process. Returns the outcomes outside and inside."""
    sides = [
        [start_cases(box, *way, names) for names in groups]
        for way in (own_network(box), (box.run_argv("--workspace", box.workspace, "--"), {}))
    ]
    return map(outcomes, sides)


def unexplained(outside, inside):
    assert outside.keys() == inside.keys()
    return {
        case: (outside[case], inside[case])
        for case, (outcome, _) in inside.items()
        if outcome not in (outside[case][0], EXPECTED.get(case.removeprefix("test."), [""])[0])
    }


@pytest.mark.parametrize("box", ["native", "old-kernel"], indirect=True)
def test_each_case_ends_as_it_does_unconfined(box):
    if not importlib.util.find_spec(MODULES[0]):
        missing("CPython's test suite")
    wrapper, options = own_network(box)
    if box.call([*wrapper, "true"], **options).returncode != 0:
        missing("a way to make a network namespace with unshare and ip")
    box.write("cpython_cases.py", Path(__file__).with_name("cpython_cases.py").read_text())
    outside, inside = compare(box, [[module] for module in MODULES])
    assert sum(outcome == "pass" for outcome, _ in inside.values()) > 1000
    # Some cases depend on timing, so those that differ get another try on a quieter machine.
    differences = unexplained(outside, inside)
    if differences:
        differences = unexplained(*compare(box, [sorted(differences)]))
    assert not differences, "\n".join(
        f"{case}\n  outside: {before}\n  inside: {after}"
        for case, (before, after) in sorted(differences.items())
    )
