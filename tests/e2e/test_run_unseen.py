"""What a command keeps the guard from seeing does not count as absent."""

import os

import pytest

UNSAFE = "printf '[core]\\nfsmonitor=x\\n'"
pytestmark = pytest.mark.parametrize("box", ["native", "bubblewrap"], indirect=True)


def test_a_repository_at_the_longest_path_keeps_its_config(box):
    box.host("git init -q --bare ~/../store")
    deep = str(box.root)
    while (left := os.pathconf("/", "PC_PATH_MAX") - 1 - len(f"{deep}/store/config")) > 0:
        deep += "/" + "d" * (left - 1 if left < 200 else 100)
    box.ok(f"mkdir -p {deep}; cd {deep}; mv ~/../store .; echo x >> store/other")
    box.refused(f"cd {deep}; {UNSAFE} >> store/config")


def test_a_locked_worktree_entry_stays_with_its_repository(box):
    box.repository()
    box.ok("git clone -q --bare . ~/../store; git -C ~/../store worktree add -q ../tree")
    top = box.root
    box.ok(f"mkdir -p {top}/else/worktrees {top}/plain; mv {top}/plain {top}/else/worktrees")
    entry = top / "store/worktrees/tree"
    box.refused(f"chmod 600 {entry}; mv {entry} {top}/else/worktrees")
    entry.chmod(0o700)
    assert (entry / "commondir").exists()


@pytest.mark.parametrize(
    "prepare, folder, change",
    [
        ("git clone -q --bare ~/project r; git -C r worktree add -q ../t", "r", "rm HEAD"),
        ("mkdir -p r/worktrees/t", "r/worktrees/t", "~/project/git -c ': > commondir'"),
        ("git init -q r; mkdir r/own-hooks", "r", "touch own-hooks/pre-commit"),
        ("mkdir -p r/own-hooks; touch r/own-hooks/pre-commit", "r", "mkdir .git"),
    ],
)
def test_a_locked_folder_above_changes_no_ruling(box, prepare, folder, change):
    box.repository()
    box.host("git config --global core.hooksPath own-hooks; cp /bin/sh git")
    top = box.root / "top"
    box.ok(f"mkdir {top}; cd {top}; {prepare}")
    out = box.refused(f"cd {top}/{folder}; chmod 0 {top}; touch plain; echo locked; {change}")
    top.chmod(0o700)
    assert "locked\n" in out and "Permission denied" in out


def test_a_folder_that_is_locked_off_and_on_is_vetted(box):
    box.ok(f"mkdir bad good; touch bad/HEAD good/HEAD; {UNSAFE} > bad/config; mkdir good/objects")
    source = """
import os, signal
os.chdir("bad")
here = os.open(".", os.O_RDONLY)
changer = os.fork()
while changer == 0:
    os.fchmod(here, 0o600)
    os.fchmod(here, 0o700)
for _ in range(3000):
    try:
        os.mkdir("objects")
    except PermissionError:
        pass
os.kill(changer, signal.SIGKILL)
os.wait()
os.fchmod(here, 0o700)
print(*sorted(os.listdir()))
"""
    assert box.python(source) == "HEAD config\n"


def test_the_name_that_completes_a_repository_brings_no_link(box):
    box.ok("mkdir a b c plain linked; touch {a,b,c}/HEAD; ln -s ~ linked/info; mv plain a/objects")
    box.refused("ln -s ~ b/objects")
    box.refused("mv linked c/objects")
