"""Worktrees with the real git and no container."""

import os
import shutil
import signal
import sys

import pytest

from environments import ok, report
from harness import PATH, need
from worktrees import Repository


@pytest.fixture
def repository(user):
    user.write(".gitignore", ".env\nnode_modules\ndata/\n")
    return Repository(user)


def test_new_existing_and_remote_branches(repository, user):
    repository.sh(
        "git branch old; commit second; git clone -q . ../far; git -C ../far switch -qc theirs;"
        "(cd ../far; commit far); git remote add origin ../far; git fetch -q"
    )
    new = repository.add("fix/login")
    assert repository.sh("git branch --show-current; git status -s; ls", new).split() == [
        "fix/login",
        "file",
        "second",
    ]
    assert not new.is_relative_to(repository.main) and os.listdir(new.parent) == ["project"]
    assert repository.add("fix/login") == new
    assert repository.add("fix-login") != new
    assert not (repository.add("old") / "second").exists()
    assert not (repository.add("early", "--from", "HEAD~") / "second").exists()
    theirs = repository.add("theirs")
    assert repository.sh("git rev-parse --abbrev-ref @{u}; cat far", theirs) == "origin/theirs\nfar"
    assert [it["path"] for it in report(user, "project", "list")["projects"]] == [
        str(repository.main)
    ]
    assert ok(user, "run", "-c", "git commit -qm x --allow-empty", cwd=theirs) == ""
    repository.sh("git reset -q @{u}", theirs)

    for branch in ("fix/login", "fix-login", "old", "early", "theirs"):
        repository.remove(branch)
    assert repository.branches() == ["main", "old"]
    assert not repository.remains()


def test_what_cannot_be_added_leaves_nothing(repository, user):
    for name in (
        "../up",
        "a b",
        "a..b",
        "HEAD",
        "@{-1}",
        "x\x1b[2J",
        "x\u202e",
        "refs/heads/x",
        "",
    ):
        assert "\x1b" not in repository.refusal("add", name, status=2)
    repository.refusal("add", "--", "--detach", status=2)
    assert "names no commit" in repository.refusal("add", "x", "--from=--all", status=2)
    assert "main checkout" in repository.refusal("add", "main")
    assert "main/below" in repository.refusal("add", "main/below")
    assert "no git repository" in repository.refusal("list", "--dir", user.root, status=2)
    assert "no linked worktree" in repository.refusal("remove", "main", "--force")
    repository.sh("git branch old")
    assert "exists already" in repository.refusal("add", "old", "--from", "main", status=2)
    assert repository.branches() == ["main", "old"] and not repository.remains()
    assert repository.add("größe/$(x);'").exists()


@pytest.mark.parametrize(
    "script, named",
    [
        ("echo two > file", "file"),
        ("git config status.showUntrackedFiles no; touch new", "new"),
        ("git update-index --assume-unchanged file; echo two > file", "file"),
        ("echo KEY=1 > .env", ".env"),
        ("mkdir data; touch data/rows", "data/"),
        ("mkdir build; commit build/ci; echo KEY=1 > build/.env", "build/.env"),
        ("touch ../notes", "notes"),
        ("git init -q nested", "nested"),
        ("commit second", "not merged (work)"),
        ("commit second; git switch -qc other main", "not merged (work)"),
        ("git switch -q --detach; commit second", "detached HEAD"),
        ("git bisect start", "bisection"),
        ("git worktree lock .", "lock"),
    ],
)
def test_work_is_removed_only_by_force(repository, script, named):
    path = repository.add("work")
    repository.sh(script, path)
    assert named in repository.refusal("remove", "work")
    assert (path / "file").exists() and "work" in repository.branches()
    repository.remove("work", "--force")
    assert "work" not in repository.branches() and not repository.remains()


def test_merged_work_copies_and_dependencies_need_no_force(repository):
    path = repository.add("work")
    repository.sh(
        f"commit second; echo KEY=1 | tee .env > {repository.main}/.env; mkdir node_modules;"
        "touch node_modules/x; echo stashed > file; git stash -q",
        path,
    )
    repository.sh(
        "mkdir dist; printf '*\\n!.gitignore\\n' > dist/.gitignore; git add dist;"
        "git commit -qm dist; touch dist/app.js",
        path,
    )
    repository.sh("git merge -q work")
    repository.remove("work")
    assert not repository.remains() and "stashed" in repository.sh("git stash show -p")


def test_the_users_own_worktrees_and_ones_that_were_deleted(repository, user):
    repository.sh("git worktree add -q ../mine; git worktree add -q --detach ../loose")
    listed = repository.listed()
    assert listed["main"]["main"] and listed[None]["path"] == str(user.home / "loose")
    assert repository.add("mine") == user.home / "mine"
    repository.sh("commit second", user.home / "mine")
    assert (repository.add("child", "--dir", "../mine") / "second").exists()
    repository.remove("mine")
    repository.remove("../loose")
    assert not (user.home / "mine").exists() and "mine" in repository.branches()

    shutil.rmtree(repository.add("child"))
    assert repository.listed()["child"]["missing"]
    assert (repository.add("child") / "second").exists()


def test_an_entry_that_names_another_folder_is_not_obeyed(repository, user):
    repository.sh("git worktree add -q ../mine; git init -q ../other")
    user.write(".git/worktrees/mine/gitdir", f"{user.home}/other/.git\n")
    assert "no linked worktree" in repository.refusal("remove", "mine", "--force")
    assert (user.home / "other/.git").exists()


def test_a_link_in_a_worktrees_place_does_not_lead_to_another(repository):
    """A container that has the folder above its checkout can put one there."""
    one, two = repository.add("one"), repository.add("two")
    repository.sh("touch draft", two)
    one.rename(one.parent / "aside")
    one.symlink_to(two)
    listed = repository.listed()["one"]
    assert (listed["path"], listed["missing"]) == (str(one), True)
    assert "in the way" in repository.refusal("add", "one")
    assert "aside" in repository.refusal("remove", one)
    repository.remove(one, "--force")
    assert repository.branches() == ["main", "two"]
    assert repository.sh("git status -s", two) == "?? draft"


def test_a_worktree_that_git_has_forgotten_is_removed_by_its_path(repository):
    path = repository.add("work")
    shutil.rmtree(path)
    repository.sh("git worktree prune")
    repository.remove(path)
    assert repository.branches() == ["main"] and not repository.remains()


def test_the_users_worktree_on_another_disk_or_behind_a_link(repository, user):
    repository.sh("git worktree add -q --lock ../usb; mv ../usb ../disk")
    assert "lock" in repository.refusal("remove", "usb")
    repository.sh("ln -s disk ../usb; git worktree unlock ../usb")
    assert repository.listed()["usb"]["path"] == str(user.home / "disk")
    repository.remove("usb")
    assert not (user.home / "disk").exists() and not repository.remains()


def test_the_users_filter_runs_no_file_of_the_worktree(repository, user):
    marker = user.root / "ran"
    repository.sh(
        f"""echo 'file filter=users' > .gitattributes; echo 'open("{marker}", "w")' > this.py
        git add .; git commit -qm filter
        git config --global filter.users.clean '{sys.executable} -B -m this > /dev/null; cat'"""
    )
    repository.sh("touch -d tomorrow file", repository.add("work"))
    repository.remove("work")
    assert not marker.exists()
    repository.sh("touch -d tomorrow file; git status")
    assert marker.exists()


def test_a_project_in_a_subfolder_and_a_bare_repository(user):
    user.write("app/.devcontainer.json", '{"image": "x"}')
    repository = Repository(user)
    folder = repository.add("work", "--dir", "app")
    assert folder.name == "app" and (folder.parent / "file").exists()
    repository.remove(folder, "--dir", "app")
    repository.sh("git clone -q --bare . ../bare.git")
    assert (repository.add("main", "--dir", "../bare.git") / "file").exists()
    repository.remove("main", "--dir", "../bare.git", "--force")
    assert repository.sh("git -C ../bare.git branch") == "* main" and not repository.remains()


def test_nothing_that_the_repository_chose_runs(repository, user):
    markers = user.root / "markers"
    repository.sh(
        f"""mkdir {markers}
        printf 'file filter=own\\nloud filter=users\\n' > .gitattributes; echo hey > loud
        git add .; git commit -qm filters
        git config --global filter.users.smudge 'tr a-z A-Z'
        git config --global filter.users.clean 'tr A-Z a-z'
        for hook in post-checkout reference-transaction post-index-change; do
          printf '#!/bin/sh\\ntouch {markers}/hook\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
        done
        git config core.fsmonitor 'touch {markers}/fsmonitor #'
        git config filter.own.required true
        for way in own.clean own.smudge users.smudge; do
          git config filter.$way "touch {markers}/$way; cat"
        done"""
    )
    path = repository.add("work")
    assert (path / "loud").read_text() == "HEY\n"
    repository.sh("touch -d tomorrow file loud", path)
    repository.remove("work")
    assert not os.listdir(markers)
    repository.sh("git worktree add -q ../plain; cd ../plain; touch -d tomorrow file; git status")
    assert len(os.listdir(markers)) == 5


def test_a_partial_clone_fetches_but_runs_no_command_of_its_config(repository, user):
    repository.sh(
        "git config uploadpack.allowFilter true; for b in a b; do git switch -qc $b main; "
        "commit only-$b; done; git switch -q main;"
        'git clone -q --filter=blob:none "file://$PWD" ../thin'
    )
    assert (repository.add("a", "--dir", "../thin") / "only-a").exists()
    marker = user.root / "ran"
    repository.sh(
        f"git -C ../thin config remote.origin.uploadpack 'touch {marker}; git-upload-pack'"
    )
    repository.refusal("add", "b", "--dir", "../thin")
    assert not marker.exists()
    repository.sh("git -C ../thin switch -q b")
    assert marker.exists()


def test_submodules(repository, user):
    repository.sh(
        "for it in deep lib unused; do git init -q ../$it; (cd ../$it; commit $it); done;"
        "(cd ../lib; git submodule -q add ../deep; git commit -qm deep);"
        "git submodule -q add --name other/name ../lib third/lib; git submodule -q add ../unused;"
        "git commit -qm both; git submodule -q update --init --recursive;"
        "git submodule -q deinit unused; mv ../lib ../lib-gone"
    )
    path = repository.add("work")
    lib = path / "third/lib"
    assert (lib / "deep/deep").exists() and not os.listdir(path / "unused")
    assert repository.sh("git submodule update --recursive third/lib; git status -s", path) == ""
    assert repository.sh("git remote get-url origin", lib) == str(user.home / "lib")

    repository.sh("touch deep/new", lib)
    assert "third/lib/deep/new" in repository.refusal("remove", "work")
    repository.sh("rm deep/new; commit more", lib)
    repository.sh("git commit -qam more", path)
    repository.sh("git merge -q work")
    assert "only its submodule third/lib/" in repository.refusal("remove", "work")
    repository.sh("git submodule -q deinit third/lib", path)
    assert "only its submodule other/name" in repository.refusal("remove", "work")
    repository.sh("git submodule -q update --init --recursive third/lib", path)
    repository.sh(f"git -C third/lib pull -q {lib} HEAD")
    repository.remove("work")
    assert not repository.remains()


def test_side_by_side(repository, user):
    names = ["same", "same", *"abcd"]
    for verb in ("add", "remove"):
        started = [user.start(user.odh_argv("worktree", verb, name)) for name in names]
        assert sorted(it.wait(60) for it in started) == [0] * 5 + [int(verb == "remove")]
        assert len(repository.listed()) == (6 if verb == "add" else 1)
    assert repository.branches() == ["main"] and not repository.remains()


@pytest.mark.parametrize("then", ["add", "remove"])
def test_a_kill_at_each_git_is_made_good(repository, user, then):
    """The git on the PATH kills its caller at the Nth call, and then goes on as the real one."""
    count = user.root / "count"
    git = user.write(
        user.root / "bin/git",
        f'#!/bin/sh\necho >> {count}\n[ "$(wc -l < {count})" != "$KILL_AT" ] || kill -9 $PPID\n'
        f'exec {need("git")} "$@"\n',
    )
    git.chmod(0o755)

    def killed(step, *args):
        count.write_text("")
        env = {"PATH": f"{git.parent}:{PATH}", "KILL_AT": str(step)}
        return user.odh("worktree", *args, env=env).returncode == -signal.SIGKILL

    step = 1
    while killed(step, "add", "work", "--from", "main"):
        if then == "add":
            assert (
                repository.sh("git status -s; ls", repository.add("work", "--from=main")) == "file"
            )
            killed(step, "remove", "work")
        user.odh("worktree", "remove", "work")
        assert repository.branches() == ["main"] and not repository.remains()
        step += 1
    assert step > 4
