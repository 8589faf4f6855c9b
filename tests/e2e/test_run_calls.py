"""File calls that the guard performs behave as the kernel's own do."""

import json


def test_a_lock_goes_when_its_file_is_closed(box):
    box.python(
        """
import fcntl, os
for _ in range(500):
    fd = os.open("f", os.O_RDWR | os.O_CREAT); fcntl.flock(fd, fcntl.LOCK_EX); os.close(fd)
    fd = os.open("f", os.O_RDONLY); fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB); os.close(fd)
"""
    )


def test_an_open_that_waits_holds_up_nothing_else(box):
    assert box.ok("mkfifo p; (echo through > p) & touch other; cat p", timeout=20) == "through\n"
    box.python(
        """
import fcntl, os, signal, subprocess
open("leased", "w").close()
fd = os.open("leased", os.O_RDONLY)
def release(*_):
    open("log", "w").close()
    fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_UNLCK)
signal.signal(signal.SIGIO, release)
fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_RDLCK)
subprocess.run("echo x > leased", shell=True, check=True, timeout=20)
"""
    )


def test_errors_and_flags_match_the_kernels(box):
    source = """
import errno, fcntl, os, shutil
shutil.rmtree("t", ignore_errors=True); os.mkdir("t"); os.chdir("t"); os.umask(0o027)
os.makedirs("d/e"); open("f", "w").close(); os.symlink("f", "l"); os.symlink("loop", "loop")
os.symlink("d", "ld"); os.symlink("gone", "dangling")
names = ["f", "f/", "f/x", "d", "d/", "d/.", "d/..", "l", "ld/", "ld/n", "loop", "dangling",
         "n", "n/", "no/n", "", "x" * 300]
def opened(flags):
    def call(path):
        fd = os.open(path, flags)
        mode = os.O_ACCMODE | os.O_APPEND | os.O_NONBLOCK
        return os.fstat(fd).st_mode, fcntl.fcntl(fd, fcntl.F_GETFL) & mode
    return call
calls = [opened(os.O_WRONLY), opened(os.O_RDWR | os.O_NOFOLLOW), lambda p: os.truncate(p, 0),
         lambda p: os.link(p, "d/hard") or os.unlink("d/hard"), opened(os.O_WRONLY | os.O_TMPFILE),
         lambda p: os.symlink("x", p) or os.unlink(p), lambda p: os.mkdir(p) or os.rmdir(p),
         lambda p: os.rename(p, "d/moved") or os.rename("d/moved", p),
         opened(os.O_CREAT | os.O_EXCL | os.O_WRONLY), opened(os.O_CREAT | os.O_APPEND | os.O_RDWR),
         os.rmdir, os.unlink]
for number, call in enumerate(calls):
    for name in names:
        try:
            print(number, name[:9], call(name))
        except OSError as error:
            print(number, name[:9], errno.errorcode[error.errno])
"""
    outside = box.call(["python3", "-c", source]).stdout.splitlines()
    assert len(outside) > 200
    assert box.python(source).splitlines() == outside


def test_a_denial_reaches_the_note_the_report_and_the_log(box):
    box.write(".env", "SECRET")
    result, report = box.report("touch ~/x; cat .env")
    assert [(each["kind"], each["target"]) for each in report["denials"]] == [
        ("write", f"{box.home}/x"),
        ("read", f"{box.workspace}/.env"),
    ]
    for denial in report["denials"]:
        assert all(denial[key] and denial[key] in result.stderr for key in ("rule", "remedy"))
    logged = json.loads(box.odh("log", "--json").stdout)[0]["denials"]
    assert [each | {"allow": None} for each in logged] == [
        each | {"allow": None} for each in report["denials"]
    ]
    assert box.run("touch ~/x 2> /dev/null; true").stderr == ""


def test_the_note_shows_hostile_names_as_text(native):
    assert "\x1b" not in native.run("touch ~/$'\\e[2J' 2> /dev/null").stderr


def test_why_agrees_with_the_sandbox(native):
    native.repository()
    for name in (".env", "a.secret", native.home / ".ssh/id", native.home / "notes"):
        native.write(name, "x")
    config = native.configure(
        sandbox={"deny_workspace_patterns": ["*.secret"], "deny_binaries": ["curl"]}
    )
    paths = [".env", "a.secret", "file", "~/.ssh/id", "~/notes", "/etc/passwd", ".git/config"]
    questions = [("read", path, f"cat {path}") for path in paths]
    paths += ["new", "opencode.json", ".git/hooks/x", "~/.cache/x", "/dev/null"]
    questions += [("write", path, f": >> {path}") for path in paths]
    questions += [("exec", name, f"{name} --version") for name in ("curl", "git")]
    for kind, target, script in questions:
        allowed = native.run(script).returncode == 0
        assert native.odh("why", f"--{kind}", target).returncode == int(not allowed), script
    answer = json.loads(native.odh("why", "--read", "a.secret", "--json").stdout)
    assert not answer["allowed"] and f"{config}:1" in answer["rule"]
    hosts = ["github.com:443", "example.test", "127.0.0.1:80"]
    assert [native.odh("why", "--host", host).returncode for host in hosts] == [0, 1, 1]
    assert native.odh("why").returncode == 2
