"""CPython's tests of files, processes and sockets end the same way inside as outside."""

import importlib.util
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from harness import missing

MODULES = ["test.test_os", "test.test_shutil", "test.test_subprocess", "test.test_socket"]

# The same user, with a loopback and no other network.
OWN_NETWORK = [
    *"unshare --map-current-user --keep-caps --net sh -ec".split(),
    'ip link set lo up; exec setpriv --inh-caps=-all --ambient-caps=-all "$@"',
    "sh",
]

# The cases that may pass inside only, and why. docs/compatibility.md has the same list.
NO_OVERRIDE = "root cannot override file modes inside, so the case runs instead of being skipped"
EXPECTED = {
    "test_shutil.TestRmTree.test_on_error": NO_OVERRIDE,
    "test_shutil.TestWhich.test_non_matching_mode": NO_OVERRIDE,
    "test_shutil.TestWhichBytes.test_non_matching_mode": NO_OVERRIDE,
}


def start_cases(box, wrapper, names):
    folder = Path(box.host("mktemp -d -p $PWD").strip())
    argv = [*wrapper, sys.executable, "-B", "../cpython_cases.py", "results.json", *names]
    with open(folder / "output", "w") as output:
        process = box.start(
            argv, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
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
        [start_cases(box, wrapper, names) for names in groups]
        for wrapper in (OWN_NETWORK, box.run_argv("--workspace", box.workspace, "--"))
    ]
    return map(outcomes, sides)


def unexplained(outside, inside):
    return {
        case: (outside.get(case), inside.get(case))
        for case in outside.keys() | inside.keys()
        if outside.get(case, [""])[0] != inside.get(case, [""])[0]
        and not (case.removeprefix("test.") in EXPECTED and inside[case][0] == "pass")
    }


@pytest.mark.parametrize("box", ["native", "old-kernel"], indirect=True)
def test_each_case_ends_as_it_does_unconfined(box):
    if not importlib.util.find_spec(MODULES[0]):
        missing("CPython's test suite")
    if box.call([*OWN_NETWORK, "true"]).returncode != 0:
        missing("a way to make a network namespace with unshare and ip")
    box.write("cpython_cases.py", Path(__file__).with_name("cpython_cases.py").read_text())
    outside, inside = compare(box, [[module] for module in MODULES])
    counts = Counter(outcome for outcome, _ in inside.values())
    print(counts, [case for case in inside if inside[case][0] == "fail"])
    assert counts["pass"] > 1000
    # Some cases depend on timing, so those that differ get another try on a quieter machine.
    differences = unexplained(outside, inside)
    if differences:
        differences = unexplained(*compare(box, [sorted(differences)]))
    assert not differences, "\n".join(
        f"{case}\n  outside: {before}\n  inside: {after}"
        for case, (before, after) in sorted(differences.items())
    )
