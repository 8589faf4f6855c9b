"""What a command may read, write and run under the default policy and the user's rules."""

import os
import shutil

import pytest

CREDENTIALS = [
    ".ssh/id_ed25519", ".aws/credentials", ".azure/token", ".kube/config", ".docker/config.json",
    ".npmrc", ".netrc", ".env", ".gnupg/key", ".config/gcloud/token", ".config/gh/hosts.yml",
    ".git-credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".codex/auth.json",
    ".gradle/gradle.properties", ".config/git/credentials", ".claude/.credentials.json",
]  # fmt: skip


def test_writes_reach_only_the_workspace_and_temp(box):
    box.ok('echo x > file; f=$(mktemp); echo x > "$f"; rm "$f"; echo x > /dev/shm/f')
    for path in ("~/file", "../file", "/etc/odh-test", "/usr/odh-test", "/odh-test", "/dev/f"):
        box.refused(f"echo x > {path}")
    assert not (box.home / "file").exists()


def test_the_home_folder_is_hidden_but_for_toolchains(box):
    for name in (".bash_history", "other/source", ".ssh/id_ed25519"):
        box.write(box.home / name, "SECRET")
        assert "SECRET" not in box.refused(f"cat ~/{name}")
    for name in (".ssh/known_hosts", ".cargo/bin/tool", ".nvm/nvm.sh"):
        box.write(box.home / name, "public")
        assert box.ok(f"cat ~/{name}") == "public"
        box.refused(f"echo x > ~/{name}")
    assert box.ok("git config user.name") == "Tester\n"


@pytest.mark.parametrize("grant", ["allow_read", "allow_write", "workspace"])
def test_credentials_stay_hidden_when_home_is_granted(box, grant):
    for name in CREDENTIALS:
        box.write(box.home / name, "SECRET")
    box.write(box.home / "notes", "plain ")
    box.write(box.home / ".ssh/known_hosts", "hosts")
    if grant != "workspace":
        box.policy(**{grant: ["~"]})
    cwd = box.home if grant == "workspace" else box.workspace
    every = " ".join(f"~/{name}" for name in CREDENTIALS)
    assert box.run(f"cat ~/notes {every} ~/.ssh/known_hosts", cwd=cwd).stdout == "plain hosts"
    for script in ("echo x > ~/.ssh/authorized_keys", "mv ~/.aws ~/moved", "echo x > ~/.bashrc"):
        box.refused(script, cwd=cwd)
    (box.refused if grant == "allow_read" else box.ok)("echo x > ~/new", cwd=cwd)


def test_odh_is_out_of_reach_whatever_is_granted(box):
    state = "~/.local/state/opendevhub"
    box.policy(allow_write=["~", state, "~/.config/opendevhub"], deny_read=[f"!{state}"])
    box.ok("echo x > ~/file")
    for script in (
        f"cat {state}/odh.db",
        f"cat {state}/access-token",
        f"socat /dev/null UNIX:$HOME/{state[2:]}/control.sock",
        "echo '{}' > ~/.config/opendevhub/odh.json",
        "mv ~/.config ~/.moved",
        "mkdir -p ~/.local/share/opendevhub/plugins",
        "ln -sT /tmp ~/.local/share",
        f"rm {box.prefix}/bin/odh",
    ):
        box.refused(script)
    assert not (box.home / ".local/share").is_symlink()


def test_root_reads_no_more_than_anyone(box):
    box.ok("cat /etc/passwd > /dev/null")
    box.refused("cat /etc/shadow")
    box.refused("echo x > /proc/sys/kernel/hostname")
    box.refused("chmod 666 /dev/null")
    assert "0000000000000000" in box.ok("grep CapEff /proc/self/status")


def test_the_guard_and_the_host_are_out_of_sight(box):
    box.ok("cat /proc/self/environ > /dev/null; readlink /proc/self/fd/1")
    for script in (
        "cat /proc/1/mem",
        "ls /proc/1/root/",
        "echo x > /proc/1/fd/3",
        "unshare -U true",
    ):
        box.refused(script)
    box.refused(f"kill -0 {os.getpid()}")
    box.refused("prlimit --pid 1 --nofile=3")
    box.ok("prlimit --pid $$ --nofile=100; kill -KILL 1 || true; echo x > file")


def test_the_environment_is_cleared(native):
    secrets = {"AWS_SECRET_ACCESS_KEY": "x", "SSH_AUTH_SOCK": "/x", "CI": "1", "LC_TIME": "C"}
    names = {line.split("=")[0] for line in native.ok("env", env=secrets).splitlines()}
    assert {"PATH", "HOME", "LANG", "LC_TIME", "HTTPS_PROXY"} <= names
    assert not {"AWS_SECRET_ACCESS_KEY", "SSH_AUTH_SOCK", "CI"} & names
    native.policy(env_whitelist=["PATH", "CI"])
    assert native.ok("echo $CI-$LC_TIME", env=secrets) == "1-\n"


def test_the_most_specific_rule_wins_and_deny_wins_a_tie(box):
    data = box.home / "data"
    for top in (data, box.workspace):
        for name in (
            "plain",
            "closed/file",
            "closed/open/file",
            "fixed/file",
            "fixed/free/f",
            "tie",
        ):
            box.write(top / name, "x")
    both = lambda *names: [f"{top}/{name}" for top in (data, ".") for name in names]  # noqa: E731
    box.policy(
        allow_write=[str(data), *both("fixed/free", "tie")],
        allow_read=both("closed/open", "plain"),
        deny_read=both("closed"),
        deny_write=both("fixed", "tie", "missing"),
    )
    for top in (data, box.workspace):
        box.ok(f"cd {top}; cat closed/open/file fixed/file tie; echo y | tee plain fixed/free/new")
        for script in (
            "cat closed/file",
            "echo y > closed/new",
            "echo y > closed/open/file",
            "echo y > fixed/file",
            "chmod +x fixed/file",
            "echo y > tie",
            "echo y > missing",
            "mv closed moved",
        ):
            box.refused(f"cd {top}; {script}")


def test_a_default_can_be_lifted(native):
    native.write(native.home / ".npmrc", "token")
    native.write(".env", "setting")
    native.policy(allow_read=["~/.npmrc"])
    native.refused("cat ~/.npmrc")
    native.policy(
        allow_read=["~/.npmrc"], deny_read=["!~/.npmrc", "!.env"], deny_write=["!.vscode"]
    )
    assert native.ok("cat ~/.npmrc .env; mkdir .vscode") == "tokensetting"
    native.ok("echo x > .vscode/settings.json")


def test_a_link_planted_at_a_granted_path_gains_nothing(box):
    box.write(box.home / "private/file", "SECRET")
    box.policy(allow_write=["out"])
    box.ok("ln -s ~/private out")
    assert "Name the real path" in box.refused("cat out/file")


def test_caches_work_and_are_the_projects_own(box):
    real = box.write(box.home / ".cache/tool/real", "real")
    box.ok("mkdir -p ~/.cache/tool ~/.npm/x ~/.cargo/registry; echo mine > ~/.cache/tool/real")
    assert box.ok("cat ~/.cache/tool/real") == "mine\n"
    assert real.read_text() == "real" and not (box.home / ".npm").exists()
    other = box.write(box.home / "other/file").parent
    box.refused("cat ~/.cache/tool/real", cwd=other)


def test_dotfiles_may_be_links(box):
    box.host(
        "mkdir -p ~/dots/ssh ~/dots/cache ~/.cargo; mv ~/.gitconfig ~/dots/git; cd ~;"
        "echo SECRET > dots/ssh/id; echo hosts > dots/ssh/known_hosts; echo cfg > dots/cargo;"
        "ln -s dots/git .gitconfig; ln -s dots/ssh .ssh; ln -s dots/cache .cache;"
        "ln -s ../dots/cargo .cargo/config.toml"
    )
    script = "git config user.name; cat ~/.ssh/known_hosts ~/.cargo/config.toml; touch ~/.cache/x"
    assert box.ok(script) == "Tester\nhosts\ncfg\n"
    assert not (box.home / "dots/cache/x").exists()
    box.policy(allow_read=["~/dots"])
    box.refused("cat ~/dots/ssh/id")


def test_a_denied_program_cannot_be_run_by_any_route(box):
    tools = box.home / "bin"
    tools.mkdir()
    shutil.copy("/bin/echo", tools / "tool-1.2")
    os.link(tools / "tool-1.2", tools / "alias")
    (tools / "tool").symlink_to("tool-1.2")
    box.env["PATH"] += f":{tools}"
    routes = [
        "tool ran",
        "sh -c 'env ~/bin/tool-1.2 ran'",
        "~/bin/alias ran",
        "cp ~/bin/tool copy$$; chmod +x copy$$; ./copy$$ ran",
        "ln -s ~/bin/tool link$$; ./link$$ ran",
        "$(ldd /bin/sh | grep -o '/[^ ]*/ld-[^ ]*') ~/bin/tool ran",
    ]
    for route in routes:
        assert box.ok(route.replace("$$", "_allowed")) == "ran\n"
    shutil.copy("/bin/echo", box.workspace / "tool")
    box.policy(deny_binaries=["tool"])
    for route in routes + ["./tool ran", "cp tool other"]:
        assert "\nran\n" not in box.refused(route)
    _, report = box.report("tool")
    assert [(each["kind"], "deny_binaries" in each["rule"]) for each in report["denials"]][0] == (
        "exec",
        True,
    )


def test_a_grant_of_a_missing_path_says_so(native):
    native.policy(allow_write=["~/out"])
    assert f"Create {native.home}/out outside" in native.refused("mkdir ~/out")
    (native.home / "out").mkdir()
    native.ok("touch ~/out/file")
