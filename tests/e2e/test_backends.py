"""The contract of odh.sandbox/1, with a shell in the guard's place."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import plugin_abi
import pytest
from harness import BUILD, SANITIZED, User, missing, need
from plugin_abi import rule

pytestmark = pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized plugin")

ORDINARY = 23456
TRY = 'try() { if out=$(eval "$1" 2>&1); then echo ok; else echo "${out##*: }"; fi; }\n'
READ_ONLY, DENIED = "Read-only file system", "Permission denied"
ABSENT = "No such file or directory"


def system_rules():
    paths = [path for path in ("/bin", "/lib", "/lib64", "/usr") if os.path.exists(path)]
    return [
        rule("read", path, "link", os.readlink(path))
        if os.path.islink(path)
        else rule("read", path)
        for path in paths
    ]


class Backend:
    def __init__(self, name, user):
        self.name, self.user, self.ws = name, user, user.workspace
        self.uid = os.geteuid() if user.uid is None else user.uid
        self.gid = os.getegid() if user.uid is None else user.uid
        shutil.copy(BUILD / "libexec/odh/odh-native", user.root)

    def launch(self, script, rules=(), system=True, outer=(), shell="/bin/bash", **request):
        """What the script prints arrives through descriptor 3."""
        argv, files = plugin_abi.plan(
            BUILD / f"lib/odh/plugins/{self.name}.so",
            self.user.root,
            (system_rules() if system else []) + list(rules),
            [shell, "-c", f"exec >&3 2>&1; PATH=/usr/bin:/bin\n{TRY}{script}"],
            self.uid,
            self.gid,
            **request,
        )
        start = '"$@" 3>&1 >/dev/null </dev/null'
        for number, content in enumerate(files, 4):
            (self.user.root / f"file{number}").write_bytes(content)
            start += f" {number}<{self.user.root}/file{number}"
        return self.user.call([*outer, "bash", "-c", start + "; exit", "bash", *argv])

    def lines(self, *args, **options):
        result = self.launch(*args, **options)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout
        return result.stdout.splitlines()

    def expect(self, rules, outcomes, **options):
        script = "".join(f"try '{command}'\n" for command in outcomes)
        lines = self.lines(f"cd {self.ws} 2>/dev/null\n{script}", rules, **options)
        assert dict(zip(outcomes, lines)) == outcomes

    def refusal(self, *args, **options):
        result = self.launch("echo started", *args, **options)
        assert result.returncode != 0 and result.stdout == ""
        assert result.stderr.count("\n") == 1
        return result.stderr


@pytest.fixture(params=["caller", "ordinary"])
def someone(request, scratch):
    if request.param == "ordinary" and os.geteuid() != 0:
        pytest.skip("only root can test as a second user")
    user = User(scratch, uid=ORDINARY if request.param == "ordinary" else None)
    if user.call(["unshare", "-Urm", "true"]).returncode != 0:
        missing("permission to use user namespaces")
    yield user
    user.close()


@pytest.fixture(params=["native", "bubblewrap"])
def backend(request, someone):
    if request.param == "bubblewrap":
        need("bwrap")
    return Backend(request.param, someone)


def test_first_process_is_pid_1_as_the_user_with_two_capabilities(backend):
    script = "echo $$ $(id -u) $(id -g); grep -E '^Cap(Eff|Prm)' /proc/1/status; ls /proc/1/fd; :"
    identity, permitted, effective, *fds = backend.lines(script)
    assert identity == f"1 {backend.uid} {backend.gid}"
    assert int(permitted.split()[1], 16) == int(effective.split()[1], 16) == 1 << 21 | 1 << 19
    assert fds == ["0", "1", "2", "3"]


def test_namespaces_are_new_and_the_session_is_not(backend):
    links = [f"/proc/self/ns/{name}" for name in ("user", "mnt", "pid", "ipc", "uts", "net")]
    *inside, ids = backend.lines(f"readlink {' '.join(links)}; cut -d' ' -f5,6 /proc/1/stat")
    assert len(inside) == len(links) and not set(inside) & set(map(os.readlink, links))
    assert ids == "0 0"  # A process group and a session from outside the pid namespace.


def test_umask_and_blocked_signals_are_the_callers(backend):
    def prepare():
        os.umask(0o027)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    argv, files = plugin_abi.plan(
        BUILD / f"lib/odh/plugins/{backend.name}.so",
        backend.user.root,
        system_rules(),
        ["/bin/grep", "-E", "^(Umask|SigBlk)", "/proc/1/status"],
        backend.uid,
        backend.gid,
    )
    (backend.ws / "plan").write_bytes(b"".join(files))
    result = backend.user.call(["bash", "-c", 'exec "$@" 4<plan', "-", *argv], preexec_fn=prepare)
    assert result.stdout.split() == ["Umask:", "0027", "SigBlk:", f"{1 << 9:016x}"]


def test_only_a_live_loopback_exists(backend):
    script = "tail -n+3 /proc/net/dev | cut -d: -f1; try ': </dev/tcp/127.0.0.1/9'"
    *interfaces, dial = backend.lines(script)
    assert "lo" in map(str.strip, interfaces) and not any("eth" in name for name in interfaces)
    assert dial == "Connection refused"  # With the interface down it is unreachable.


@pytest.mark.parametrize("mapping", ["--map-root-user", "--map-current-user"])
def test_a_ready_network_is_kept(backend, mapping):
    show = 'readlink /proc/self/ns/net; exec "$@"'
    outer = ["unshare", "-Un", mapping, "sh", "-c", show, "sh"]
    script = "readlink /proc/self/ns/net; id -u"
    before, inside, uid = backend.lines(script, outer=outer, network_ready=True)
    assert (inside, uid) == (before, str(backend.uid))


def test_what_no_rule_covers_is_absent_and_the_skeleton_is_read_only(backend):
    backend.user.write("../private", "x")
    outcomes = {"touch new": "ok", "cat ../private": ABSENT, "ls /etc": ABSENT}
    outcomes |= {f"touch {path}": READ_ONLY for path in ("../new", "/new", "/usr/new", "/dev/new")}
    backend.expect([rule("write", backend.ws)], outcomes)
    assert (backend.ws / "new").exists()
    mounts = [line.split()[4] for line in backend.lines("cat /proc/self/mountinfo")]
    assert mounts.count("/") == 1 and "/sys" not in mounts


def test_rules_nest(backend):
    ws = backend.ws
    for path in ("ro/f", "ro/rw/f", "key", "dark/f", "dim/f", "dim/a/open/f", "dark/shown"):
        backend.user.write(path, "content")
    rules = [
        rule("write", ws),
        rule("read", ws / "ro"),
        rule("write", ws / "ro/rw"),
        rule("hidden", ws / "key", "file"),
        rule("hidden", ws / "dark"),
        rule("read", ws / "dark/shown", "file"),
        rule("hidden", ws / "dim"),
        rule("write", ws / "dim/a/open"),
    ]
    outcomes = {
        "grep -q content ro/f": "ok",
        "echo >ro/f": READ_ONLY,
        "echo >ro/rw/f": "ok",
        "cat key": DENIED,
        '[ "$(stat -c %a,%s,%F key)" = "0,0,regular empty file" ]': "ok",
        "chmod 600 key": READ_ONLY,
        "rm -f key": "Device or resource busy",
        "ls dark": DENIED,
        "cat dark/f": ABSENT,
        "chmod 700 dark": READ_ONLY,
        "mkdir dark/new": READ_ONLY,
        "grep -q content dark/shown": "ok",
        '[ "$(ls dim)" = a ]': "ok",
        "touch dim/a/new": READ_ONLY,
        "touch dim/a/open/new": "ok",
    }
    backend.expect(rules, outcomes)
    assert (ws / "key").read_text() == "content" and (ws / "dim/a/open/new").exists()


def test_hidden_rules_links_and_other_sources_in_the_skeleton(backend):
    backend.user.write("f", "content")
    rules = [
        rule("hidden", "/made/up"),
        rule("hidden", "/made/key", "file"),
        rule("read", "/made/link", "link", "../else where"),
        rule("read", "/else where", source=backend.ws),
    ]
    outcomes = {"ls /made/up": DENIED, "cat /made/key": DENIED, "grep -q con /made/link/f": "ok"}
    backend.expect(rules, outcomes)


def test_a_rule_for_the_root(backend):
    backend.user.write("key", "content")
    rules = [
        rule("read", "/"),
        rule("write", backend.ws),
        rule("hidden", backend.ws / "key", "file"),
    ]
    outcomes = {
        "cat /etc/passwd": "ok",
        "touch ../new": READ_ONLY,
        "touch new": "ok",
        "cat key": DENIED,
        "grep -q bash /proc/1/comm": "ok",
        "touch /dev/new": READ_ONLY,
    }
    backend.expect(rules, outcomes, system=False)


def test_read_rules_reach_mounts_below(backend):
    (backend.ws / "sub").mkdir()
    mount = 'mount -t tmpfs none sub && touch sub/f && exec "$@"'
    outer = ["unshare", "-Urm", "sh", "-c", mount, "sh"]
    for access, outcome in (("read", READ_ONLY), ("write", "ok")):
        outcomes = {"cat sub/f": "ok", "touch sub/new": outcome}
        backend.expect([rule(access, backend.ws)], outcomes, outer=outer)
    mounts = backend.lines("cat /proc/self/mountinfo", [rule("write", backend.ws)], outer=outer)
    options = [line.split()[5] for line in mounts if str(backend.ws) in line]
    assert len(options) == 2 and all("nosuid,nodev" in each for each in options)


def test_dev_and_proc(backend):
    names = "console fd full null ptmx pts random shm stderr stdin stdout tty urandom zero"
    master, slave = os.openpty()
    terminal = os.ttyname(slave)
    if backend.user.uid is not None:
        os.chown(terminal, backend.uid, backend.gid)
    assert set(backend.lines("ls /dev", terminal=terminal)) - {"core"} == set(names.split())
    outcomes = {
        "echo >/dev/null; head -c1 /dev/urandom >/dev/zero": "ok",
        "printf seen >/dev/console": "ok",
        '[ "$(ls /dev/pts)" = ptmx ]': "ok",
        "exec 9<>/dev/ptmx; ls /dev/pts/0": "ok",
        "echo >/dev/shm/private-to-the-sandbox": "ok",
        "echo x >/proc/self/comm": READ_ONLY,
        "head -c1 /dev/more/zero >/dev/null": "ok",
        "head -c1 /zero": DENIED,
    }
    rules = [rule("write", path, "file", "/dev/zero") for path in ("/dev/more/zero", "/zero")]
    backend.expect(rules, outcomes, terminal=terminal)
    assert os.read(master, 10) == b"seen"
    assert not Path("/dev/shm/private-to-the-sandbox").exists()
    os.close(master)
    os.close(slave)


@pytest.mark.parametrize("access", ["hidden", "read"])
@pytest.mark.parametrize("kind", ["folder", "file"])
def test_a_missing_mount_point_is_an_error_and_is_not_made(backend, access, kind):
    source = "/usr" if kind == "folder" else "/etc/passwd"
    rules = [rule("write", backend.ws), rule(access, backend.ws / "gone", kind, source)]
    assert "gone" in backend.refusal(rules)
    assert list(backend.ws.iterdir()) == []


def test_a_missing_first_process_is_an_error(backend):
    assert "/bin/absent" in backend.refusal(shell="/bin/absent")


def test_native_follows_no_link(someone):
    backend, ws = Backend("native", someone), someone.workspace
    (ws / "real/sub").mkdir(parents=True)
    (ws / "link").symlink_to("real")
    for make in (
        lambda path: [rule("read", "/shown", source=path)],
        lambda path: [rule("write", ws), rule("hidden", path)],
    ):
        assert backend.lines("echo started", make(ws / "real/sub")) == ["started"]
        assert "symbolic link" in backend.refusal(make(ws / "link/sub"))
        assert "symbolic link" in backend.refusal(make(ws / "link"))


@pytest.mark.parametrize("plan", [b"", b"1\0", b"20001\x000\x00", b"20001"])
def test_native_launcher_rejects_a_broken_plan(user, plan):
    (user.workspace / "plan").write_bytes(plan)
    launcher = BUILD / "libexec/odh/odh-native"
    result = user.call(["sh", "-c", '"$0" /bin/echo started 4<plan', launcher])
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot read the plan" in result.stderr


@pytest.mark.parametrize("name", ["native", "bubblewrap"])
def test_a_plugin_has_one_export(name):
    argv = ["nm", "-D", "--defined-only", "-j", BUILD / f"lib/odh/plugins/{name}.so"]
    assert subprocess.check_output(argv, text=True).split() == ["odh_plugin_entry_v1"]
