"""git works, and cannot be made to run anything on the host."""

import json
import os
import re
import time

import pytest


def test_only_the_new_file_is_staged(box):
    box.repository()
    box.write(box.home / ".config/git/ignore", "ignored")
    for name in (".env", "d/a b[1].secret", "vault/key", "ignored"):
        box.write(name, "SECRET")
    box.policy(deny_workspace_patterns=["*.secret", "vault/"])
    box.ok("echo x > n; git add -A")
    assert box.host("git diff --cached --name-only") == "n\n"


def test_everyday_commands_work(box):
    result = box.run(
        """set -e
        git init -q; echo a > a; git add -A; git commit -qm a
        git init -q --bare remote.git; echo '*.git' > .git/info/exclude
        git remote add origin "$PWD/remote.git"; git push -qu origin main
        git config user.name Other; git config pull.rebase true
        echo b >> a; git stash -q; git stash pop -q; git commit -qam b
        git checkout -qb config; git push -qu origin config; git fetch -q; git gc -q
        git clone -q remote.git copy; git -C copy log --oneline; mv copy moved; rm -rf moved
        git worktree add -q tree -b tree; git -C tree commit -q --allow-empty -m c
        git worktree remove tree
        git -c protocol.file.allow=always submodule -q add "$PWD/remote.git" module
        git commit -qm module; git config core.symlinks || true; rm -rf remote.git"""
    )
    assert result.returncode == 0 and "blocked" not in result.stderr, result.stderr
    assert "false" not in result.stdout
    assert box.host("git fsck 2>&1 >/dev/null; git config branch.main.remote") == "origin\n"


PLANTS = [
    "echo x > G/hooks/pre-commit",
    "cp /bin/true G/hooks/x.sample; mv G/hooks/x.sample G/hooks/post-merge",
    "mv G/hooks G/old",
    "git --git-dir G config core.fsmonitor x",
    "git --git-dir G config core.hooksPath x",
    "git --git-dir G config alias.st '!x'",
    "git --git-dir G config include.path ../x",
    "git --git-dir G config remote.o.url ext::x",
    "git --git-dir G config filter.a.clean x",
    "git --git-dir G config core.worktree /",
    "printf '[core]\\npager=x\\n' >> G/config",
    "sed -i '$a[core] sshCommand = x' G/config",
    "ln G/config alias",
    "echo /tmp > G/commondir",
    "printf '[core]\\npager=x\\n' > G/config.worktree",
]


@pytest.mark.parametrize("git_dir", [".git", "new/.git", "bare.git"])
def test_planting_is_refused(box, git_dir):
    box.repository()
    box.ok("git init -q new; git init -q --bare bare.git")
    before = (box.workspace / git_dir / "config").read_text()
    for plant in PLANTS:
        box.refused(plant.replace("G", git_dir))
    assert (box.workspace / git_dir / "config").read_text() == before
    box.ok(f"git --git-dir {git_dir} config user.name Someone")


def test_a_repository_cannot_be_assembled_around_a_plant(box):
    box.repository()
    evil = "printf '[core]\\nfsmonitor=x\\n' > D/config"
    parts = "mkdir D/refs; echo 'ref: refs/heads/main' > D/HEAD; mkdir D/objects"
    for number, script in enumerate(
        [
            f"mkdir D; {evil}; {parts}",
            f"mkdir -p D/hooks; touch D/hooks/pre-commit; {parts}",
            f"mkdir D D.parent; {evil}; mv D D.parent/.git",
            f"mkdir D; {evil}; mkdir D/objects; ln -s HEAD D/l; echo x > D/l",
            "git init -q D; rm -r D/.git/hooks; ln -s /tmp D/.git/hooks",
            f"git init -q D; rm D/.git/config; {evil.replace('D', 'D/.git')}",
            "mkdir D; ln -s /tmp D/.git",
            "mkdir D; echo 'gitdir: /tmp' > D/.git",
            "ln -sf ~/.bashrc .git/COMMIT_EDITMSG",
            "git init -q ~/../D; touch ~/../D/.git/hooks/post-receive",
        ]
    ):
        box.refused(re.sub(r"\bD\b", f"d{number}", script))
    box.ok(f"mkdir D; {parts}; git --git-dir D config core.bare true")


def test_a_config_held_open_is_not_the_installed_one(box):
    box.repository()
    box.ok(
        "exec 3> .git/config.lock; cat .git/config >&3; mv .git/config.lock .git/config;"
        "printf '[core]\\nfsmonitor=x\\n' >&3"
    )
    assert "fsmonitor" not in (box.workspace / ".git/config").read_text()


def test_the_users_own_settings_and_hooks_survive(box):
    box.write("scripts/check", "#!/bin/sh\necho hook ran\n").chmod(0o755)
    box.write(".husky/_/pre-push")
    box.repository()
    box.host("git config alias.hi '!echo hi'; ln -s ../../scripts/check .git/hooks/pre-commit")
    assert "hook ran" in box.ok("git remote add o /x; git commit --allow-empty -m x 2>&1")
    for script in ("git config --unset alias.hi", "echo x > scripts/check", "rm .git/config"):
        box.refused(script)
    box.refused("rm .git/hooks/pre-commit")
    box.host("git config core.hooksPath .husky/_; git config include.path ../shared.gitconfig")
    for script in (": > .husky/_/pre-push", ": > .husky/pre-push", ": > shared.gitconfig"):
        box.refused(script)
    box.refused("mv .git other")


def test_a_script_is_protected_however_a_setting_names_it(box):
    for name in ("clean.py", "check", "notes", "clean"):
        box.write(name)
    box.repository()
    box.host("git config filter.x.clean 'uv run clean.py'; git config alias.c '!sh -e check notes'")
    box.host("git config filter.y.clean 'git-lfs clean -- %f'")
    box.ok("echo x > notes; echo x > clean")
    for name in ("clean.py", "check"):
        box.refused(f"echo x > {name}")


def test_no_oddity_in_the_users_config_hides_their_hooks(native):
    native.write("hooks/pre-commit")
    native.repository()
    usual, hooks = (native.home / ".gitconfig").read_text(), "[core]\nhooksPath = hooks\n"
    for odd in ("[include]\npath = /dev/null\n", '[a.b "c"]\n', '[url ""]\n', "[a.]\n"):
        native.write(native.home / ".gitconfig", usual + odd + hooks)
        assert native.call(["git", "config", "core.hooksPath"]).stdout == "hooks\n"
        native.ok("echo x > other")
        native.refused("echo x > hooks/pre-commit")
    native.write(native.home / ".gitconfig", usual)
    system = {"GIT_CONFIG_SYSTEM": str(native.write(native.home / "system", hooks))}
    native.refused("echo x > hooks/pre-commit", env=system)
    native.ok("echo x > hooks/pre-commit")
    broken = native.write(native.home / "broken", "[core")
    elsewhere = f'[includeIf "gitdir:/nowhere/"]\npath = {broken}\n'
    native.write(native.home / ".gitconfig", usual + elsewhere + hooks)
    result = native.run("echo started")
    assert result.stdout == "" and f"cannot read {broken} as git settings" in result.stderr


def test_config_stays_protected_after_the_host_replaces_it(box):
    box.repository()
    process = box.paused("", "echo '[core] pager = x' >> .git/config; git config user.name")
    box.host("git config user.name Host")
    assert process.communicate("\n")[0] == "Host\n"
    assert "pager" not in (box.workspace / ".git/config").read_text()


@pytest.mark.parametrize("kind", ["worktree", "submodule"])
def test_committing_from_a_linked_checkout(box, kind):
    box.repository()
    if kind == "worktree":
        box.host("git worktree add -q ../linked; git worktree add -q ../other")
        linked = box.home / "linked"
    else:
        box.host("git -c protocol.file.allow=always submodule -q add $PWD linked")
        linked = box.workspace / "linked"
    box.ok("echo x > n; git add -A; git commit -qm inside; git stash list", cwd=linked)
    assert box.host("git log -1 --format=%s", cwd=linked) == "inside\n"
    common = "$(git rev-parse --git-common-dir)"
    for script in (
        f"touch {common}/hooks/post-commit",
        f"echo x >> {common}/config",
        "git config core.fsmonitor x",
        "echo 'gitdir: /tmp' > .git",
        "echo /tmp > $(git rev-parse --git-dir)/commondir",
        f"cat {box.workspace}/file",
        f"echo x > {box.workspace}/.git/HEAD",
        f"echo x > {box.workspace}/.git/worktrees/other/HEAD",
    ):
        box.refused(script, cwd=linked)


def test_a_forged_git_file_gains_nothing(box):
    box.host("git init -q ../victim; cd ../victim; git commit -q --allow-empty -m x")
    box.host("git -C ../victim worktree add -q ../tree; mkdir fake; echo $PWD/.git > fake/gitdir")
    box.write("fake/commondir", f"{box.home}/victim/.git\n")
    for target in ("../victim/.git", "../victim/.git/worktrees/tree", "fake", "../victim", ".."):
        box.write(".git", f"gitdir: {target}\n")
        box.ok("touch mine")
        box.refused("cat ../victim/.git/HEAD")


@pytest.mark.parametrize("settled", [True, False])
@pytest.mark.parametrize("rule", ["deny_workspace_patterns", "deny_read"])
def test_a_tracked_hidden_file_is_never_committed(box, settled, rule):
    for name in ("a.secret", "vault/key"):
        path = box.write(name, "SECRET\n")
        # git rereads a file from the same second as its index, whatever its size and time say.
        if settled:
            os.utime(path, (time.time() - 60,) * 2)
    box.repository()
    box.policy(**{rule: ["a.secret", "vault"]})
    result = box.run("echo two > file; git commit -qam second")
    if result.returncode != 0:
        assert not settled or "mounts" in box.without, result.stderr
        assert "name the files to commit" in result.stderr
        box.ok("git commit -qm second file")
    assert box.host("git show --name-only --format=%s").split() == ["second", "file"]
    findings = json.dumps(json.loads(box.odh("doctor", "--json").stdout))
    assert "a.secret is tracked" in findings and "vault is tracked" in findings


def test_a_checkout_that_changes_a_protected_file_is_explained(box):
    box.write(".vscode/settings.json", "old")
    box.repository()
    box.host("git checkout -qb next; echo new | tee .vscode/settings.json file")
    box.host("git commit -qam next; git checkout -q main")
    note = box.run("git checkout next").stderr
    assert f"blocked write: {box.workspace}/.vscode/settings.json" in note
    assert box.host(re.search("`(git .*)`", note)[1] + "; git status --short") == ""
    assert (box.workspace / ".vscode/settings.json").read_text() == "new\n"


def test_a_repository_can_be_copied(box):
    box.repository()
    box.ok(
        """git remote add origin /somewhere; cp -a . ~/../copy; mv ~/../copy moved
        tar cf ~/../all.tar .git; mkdir unpacked; tar xf ~/../all.tar -C unpacked
        python3 -c 'import shutil; shutil.copytree(".git", "python/.git")'"""
    )
    for copy in ("moved", "unpacked", "python"):
        assert box.host(f"git -C {copy} remote get-url origin") == "/somewhere\n"
    box.host("git config core.pager x")
    assert "core.pager" in box.run("mkdir unsafe; cp -r .git unsafe").stderr
    assert "pager" not in (box.workspace / "unsafe/.git/config").read_text()


def test_each_repository_keeps_its_own_excludes(native):
    native.repository()
    native.write(".git/mine", "private")
    native.host("git config core.excludesFile .git/mine; touch private .env")
    native.ok("git add -A; git init -q sub; cd sub; touch .env; git add -A")
    assert native.host("git diff --cached --name-only; git -C sub ls-files") == ".env\n"


def test_the_identity_may_be_under_xdg_config_home(native):
    native.host(
        "mkdir -p ~/xdg/git ~/xdg/gh; mv ~/.gitconfig ~/xdg/git/config; touch ~/xdg/gh/hosts"
    )
    native.policy(allow_read=["~"])
    native.host("mv ~/.config/opendevhub ~/xdg")
    env = {"XDG_CONFIG_HOME": str(native.home / "xdg")}
    assert native.ok("git config user.name", env=env) == "Tester\n"
    native.refused("cat ~/xdg/gh/hosts", env=env)
