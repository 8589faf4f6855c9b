"""What one run does gains nothing for the next, or for the host's git."""

import json

import pytest


@pytest.fixture
def hooked(box):
    """A repository whose hooks are in tools/hooks."""
    box.write("tools/keep")
    box.repository()
    box.host("git config core.hooksPath tools/hooks")
    return box


PLANT = "mkdir -p tools/hooks; touch tools/hooks/pre-commit"


def test_locking_the_config_does_not_free_the_hooks(hooked):
    hooked.ok("chmod 000 .git/config")
    hooked.refused(PLANT)
    (hooked.workspace / ".git/config").chmod(0o644)
    hooked.ok("touch tools/other")


def test_a_new_checkout_inside_does_not_shed_the_rules(hooked):
    hooked.policy(deny_workspace_patterns=["tools/*.pem"])
    settings = {"deny_read": ["tools/key"], "deny_workspace_patterns": ["*.secret"]}
    hooked.write(".odh.json", json.dumps({"sandbox": settings}))
    for name in ("key", "a.secret", "a.pem"):
        hooked.write(f"tools/{name}", "SECRET")
    hooked.write("tools/plain", "plain")
    hooked.ok("mkdir tools/.git")
    inner = hooked.workspace / "tools"
    assert hooked.run("cat key a.secret a.pem plain", cwd=inner).stdout == "plain"
    hooked.refused("mkdir hooks", cwd=inner)


def test_the_workspace_cannot_be_widened(box):
    loose = box.write(box.root / "loose/inner/file").parent
    box.ok("mkdir ../other", cwd=loose)
    box.refused("mkdir ../.git", cwd=loose)
    box.host("git init -q; git init -q --bare ../linked.git; mkdir -p in empty/.git")
    box.host("ln -s ../../linked.git in/.git")
    box.refused("rm .git", cwd=box.workspace / "in")
    box.refused("rmdir .git", cwd=box.workspace / "empty")


def test_a_command_cannot_make_the_next_one_unconfined(box):
    box.policy(on_failure="run")
    box.write(box.home / "private", "SECRET")
    box.ok("chmod 300 .")
    result = box.run("cat ~/private")
    box.workspace.chmod(0o755)
    assert "SECRET" not in result.stdout and "unconfined" not in result.stderr


def test_a_paused_rebase_holds_no_command(box):
    box.repository()
    box.host("echo two > file; git commit -qam second")
    todo = box.workspace / ".git/rebase-merge/git-rebase-todo"
    editor = 'f() { echo break | cat - "$1" > /dev/shm/t; cat /dev/shm/t > "$1"; }; f'
    box.ok(f"GIT_SEQUENCE_EDITOR='{editor}' git rebase -qi HEAD~1")
    assert "pick" in todo.read_text()
    assert "blocked write" in box.run(f"echo 'exec touch ran' >> {todo}").stderr
    box.refused(f"sed -i '1i x touch ran' {todo}")
    box.refused("mv .git/rebase-merge aside")
    assert "touch" not in todo.read_text()
    box.ok("git rebase --continue; GIT_SEQUENCE_EDITOR='sed -i s/pick/drop/' git rebase -i HEAD~1")


def test_a_new_worktree_gets_no_hooks(hooked):
    hooked.ok("git worktree add -q tree; touch tree/tools/other")
    hooked.refused(f"git worktree add -q second; cd second; {PLANT}")
    hooked.refused("git worktree add -q third; rm -r third/tools; ln -s /tmp third/tools")


def test_a_nested_repository_keeps_its_hooks_path(box):
    box.host("git init -q sub; git -C sub config core.hooksPath tools/hooks")
    box.refused("mv sub/.git sub/aside")
    box.refused(f"cd sub; {PLANT}")
    box.ok("touch sub/file")


def test_no_repository_holds_a_link(box):
    box.ok("git init -q --separate-git-dir store sub; ln -s file sub/link")
    box.refused("ln -s ~/victim store/COMMIT_EDITMSG")
    box.refused("mkdir d; ln -s ~/victim d/HEAD; mv d store/logs")
    box.refused("mkdir -p e/refs; ln -s ~/victim e/FETCH_HEAD; touch e/HEAD; mkdir e/objects")


def test_a_script_that_the_config_names_is_protected(box):
    box.write("tools/clean")
    box.host("git init -q; git config filter.x.clean 'sh tools/clean %f'")
    box.refused("echo x >> tools/clean")
    box.ok("echo x >> tools/other")


def test_an_environment_file_gets_no_second_name(box):
    box.write(".env.example", "KEY=")
    box.repository()
    box.ok("cp .env.example .env; ln .env.example twin")
    for script in ("ln .env notes", "ln twin other.env"):
        box.refused(script)
    box.ok("mv twin third.env")
    assert (box.workspace / "third.env").stat().st_nlink == 1


def test_a_link_upwards_does_not_freeze_the_workspace(box):
    box.ok("mkdir s; ln -s .. s/.vscode")
    box.ok("touch new")


def test_a_denied_program_in_a_toolchain_cannot_be_copied(native):
    path = native.write(native.home / ".asdf/installs/tool/1/bin/tool", "#!/bin/sh\necho ran\n")
    path.chmod(0o755)
    assert native.ok(f"cp {path} one; ./one") == "ran\n"
    native.policy(deny_binaries=["tool"])
    native.refused(f"cp {path} two")
