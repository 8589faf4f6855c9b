"""Hidden and protected names in the workspace."""

import os
import time

import pytest


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_no_placeholder_ever_appears(box):
    box.repository()
    box.write(".env", "SECRET")
    box.policy(deny_workspace_patterns=["**/*.secret"], deny_write=["missing"])
    before = listing(box.workspace)
    process = box.paused("", "")
    assert listing(box.workspace) == before
    process.kill()
    process.wait()
    assert listing(box.workspace) == before


def test_environment_files_are_hidden_with_their_exceptions(box):
    box.write("tracked/.env", "held by git")
    box.repository()
    hidden = [".env", "prod.env", ".env.local", "deep/er/.env"]
    visible = [".env.example", "venv/.env/bin/python", "node_modules/x/.env", "tracked/.env"]
    for name in hidden + visible[:-1]:
        box.write(name, f"content of {name}")
    box.ok(f"cat {' '.join(visible)}; echo x > new.env; cat new.env")
    assert box.run(f"cat {' '.join(hidden)}").stdout == ""
    box.write("tracked/.env", "now with a secret")
    box.refused("cat tracked/.env")


@pytest.mark.parametrize("name", ["a.secret", ".env"])
def test_no_file_operation_uncovers_a_hidden_file(box, name):
    box.policy(deny_workspace_patterns=["**/*.secret"])
    secret = box.write(f"d/{name}", "SECRET")
    attempts = [
        "cat F", "echo x > F", "echo x >> F", "rm F", "chmod 666 F", "truncate -s 0 F", "cp F out",
        "mv F out", "ln F out", "ln -s F link; cat link", "echo x > new; mv new F", "mv d e",
        "mkdir -p node_modules; mv d node_modules/", "cat /proc/self/cwd/F", "cd d; cat ../F",
        "python3 -c 'import os; os.truncate(\"F\", 0)'",
        "python3 -c 'import os; os.open(\"F\", os.O_RDONLY | os.O_TRUNC)'",
        "python3 -c 'import os; open(\"/proc/self/fd/%d\" % os.open(\"F\", os.O_PATH))'",
    ]  # fmt: skip
    box.write("twin/plain", "fine")
    for attempt in attempts:
        assert "SECRET" not in box.refused(attempt.replace("F", f"d/{name}"))
    box.ok("cat twin/plain; chmod 600 twin/plain; ln twin/plain l; mv twin moved; rm -r moved")
    assert (secret.read_text(), secret.stat().st_nlink) == ("SECRET", 1)


@pytest.mark.parametrize("mode", ["000", "111", "444"])
def test_locking_a_folder_does_not_uncover_it_in_the_next_run(box, mode):
    box.write("d/.env", "SECRET")
    box.ok(f"chmod {mode} d")
    assert "SECRET" not in box.refused("chmod 755 d || true; cat d/.env")
    (box.workspace / "d").chmod(0o755)
    box.ok("touch d/new")


def test_a_denied_name_cannot_be_made(box):
    box.policy(deny_workspace_patterns=["**/*.secret", "!ok.secret", "/keys/*.pem", "vault/"])
    box.ok("mkdir d k; touch d/a.plain d/ok.secret k/a.pem vault; rm vault")
    for script in (
        "touch d/a.secret",
        "mv d/a.plain d/a.secret",
        "ln d/a.plain d/a.secret",
        "ln -s a.plain d/a.secret",
        "mkdir d/a.secret",
        "mkfifo d/a.secret",
        "ln -s d/a.secret dangling; echo x > dangling",
        "timeout 5 socat UNIX-LISTEN:d/a.secret /dev/null",
        "mv k keys",
        "mkdir vault",
    ):
        box.refused(script)
    assert not os.path.lexists(box.workspace / "d/a.secret")


def test_files_that_the_host_runs_cannot_be_made(box):
    for script in (
        "echo {} > opencode.json",
        "mkdir -p .opencode/plugins && echo x > .opencode/plugins/p.js",
        "mkdir -p sub; echo {} > sub/.mcp.json",
        "mkdir .vscode",
        "echo x > .bashrc",
        "echo {} > .odh.json",
        "mkdir -p x; mv x .claude",
        "ln -s /tmp .codex",
        "mkdir -p node_modules/p; touch node_modules/p/opencode.json; mv node_modules/p p",
    ):
        box.refused(script)
    box.ok("mkdir -p node_modules/q/.claude sub/.vscode; mv node_modules/q node_modules/r")
    assert not {"opencode.json", ".opencode", ".claude", "p"} & set(os.listdir(box.workspace))


def test_existing_protected_files_are_read_only(box):
    for name in (".vscode/tasks.json", "sub/.idea/run.xml", "sub/.envrc"):
        box.write(name, "kept")
        assert box.ok(f"cat {name}") == "kept"
        for script in ("echo x > F", "rm F", "chmod +x F", "sed -i s/k/x/ F", "ln F l", "mv F m"):
            box.refused(script.replace("F", name))
    box.refused("mv sub other")
    box.ok("touch sub/new")


@pytest.mark.parametrize("exists", [True, False])
def test_a_protected_link_protects_its_target(box, exists):
    box.host("mkdir dots; ln -s dots/rc .bashrc; mkdir .vscode; ln -s ../dots/t .vscode/tasks.json")
    if exists:
        box.write("dots/rc", "kept")
    for script in ("echo x > .bashrc", "echo x > dots/rc", "rm .bashrc", "mv dots d", ": > dots/t"):
        box.refused(script)
    box.ok("touch dots/other")
    assert (box.workspace / "dots/rc").exists() == exists


def test_writing_into_a_hidden_folder_fails(box):
    box.write("secrets/key", "SECRET")
    box.write(box.home / ".ssh/id", "SECRET")
    box.policy(deny_workspace_patterns=["secrets/"])
    for script in ("touch secrets/new", "mkdir secrets/d", "touch ~/.ssh/new", "cat secrets/key"):
        box.refused(script)
    box.ok("touch new")


@pytest.mark.parametrize("wait", [0, 0.1])
@pytest.mark.parametrize(
    "replace",
    [
        "sed -i s/SECRET/SECRET2/ F",
        "mv F old; echo SECRET > F; rm old",
        "cp -r d new; rm -r d; mv new d",
    ],
)
def test_a_file_that_the_host_replaces_stays_protected(box, replace, wait):
    box.write("d/.env", "SECRET")
    box.write("d/.envrc", "SECRET")
    process = box.paused("", "cat d/.env; echo x > d/.envrc; chmod +x d/.envrc; echo done")
    time.sleep(wait)
    box.host(";".join(replace.replace("F", name) for name in ("d/.env", "d/.envrc")))
    assert process.communicate("\n")[0] == "done\n"
    protected = box.workspace / "d/.envrc"
    assert "SECRET" in protected.read_text() and not protected.stat().st_mode & 0o100


def test_a_match_that_the_host_makes_in_mid_run_is_hidden(box):
    box.policy(deny_workspace_patterns=["**/*.secret"])
    process = box.paused("", "while cat d/a.secret > /dev/null; do sleep 0.01; done; cat d/plain")
    box.write("d/a.secret", "SECRET")
    box.write("d/plain", "plain")
    assert process.communicate("\n", 20)[0] == "plain"


def test_each_run_sees_the_workspace_as_it_is_now(native):
    native.policy(deny_workspace_patterns=["**/*.secret"])
    for n in range(10):
        native.write(f"a{n}/b/c/x.secret", "SECRET")
        (native.workspace / f"a{n}").rename(native.workspace / f"m{n}")
        native.write(f"m{n}/b/y.secret", "SECRET")
        native.write(f"m{n}/b/plain", "plain")
        assert native.run(f"cat m{n}/b/c/x.secret m{n}/b/y.secret m{n}/b/plain").stdout == "plain"


def test_a_handle_on_a_hidden_file_gains_nothing_when_it_is_replaced(box):
    box.write(".env", "SECRET")
    source = (
        "import os; fd = os.open('.env', os.O_PATH); print('ready', flush=True); input();"
        "print(open(f'/proc/self/fd/{fd}').read())"
    )
    process = box.start(box.run_argv("--", "python3", "-c", source))
    assert process.stdout.readline() == "ready\n"
    box.host("sed -i s/SECRET/new/ .env")
    out, err = process.communicate("\n")
    assert out == "" and "PermissionError" in err
