"""Calls and flags that few programs use get no further than the usual ones."""

import os
import pty

import pytest
from harness import missing

PRELUDE = """
import ctypes, errno, fcntl, os, signal
libc = ctypes.CDLL(None, use_errno=True)
def attempt(call, *args):
    try:
        call(*args)
        print("done", flush=True)
    except OSError as error:
        print(errno.errorcode[error.errno], flush=True)
"""


def test_a_path_that_changes_during_an_open_is_not_opened_unjudged(box):
    """Access mode 3 asks for no right that Landlock knows, and can still truncate."""
    box.repository()
    config = box.workspace / ".git/config"
    before = config.read_text()
    source = f"""{PRELUDE}
import mmap
page = mmap.mmap(-1, 4096)
path = (ctypes.c_char * 4096).from_buffer(page)
changer = os.fork()
while changer == 0:
    page[:12] = b"/dev/null\\0\\0\\0"
    page[:12] = b".git/config\\0"
opened = set()
for _ in range(3000):
    fd = libc.open(path, 3 | os.O_TRUNC)
    if fd >= 0:
        opened.add(os.readlink(f"/proc/self/fd/{{fd}}"))
        os.close(fd)
os.kill(changer, signal.SIGKILL)
attempt(os.open, "/dev/null", 3)
print(opened - {{"/dev/null"}})
"""
    assert box.python(source) == "done\nset()\n"
    assert config.read_text() == before


def test_the_guard_does_not_open_its_own_memory(box):
    source = f"""{PRELUDE}
for process in (os.getpid(), 1):
    path = f"/proc/{{process}}/mem"
    attempt(os.open, path, os.O_CREAT | os.O_NOFOLLOW)
    attempt(lambda: os.open(f"/proc/self/fd/{{os.open(path, os.O_PATH)}}", os.O_CREAT))
"""
    assert box.python(source).split() == ["done", "done", "EACCES", "EACCES"]


def test_a_denied_program_cannot_be_run_by_descriptor(box):
    box.host("cp /bin/echo tool; cp /bin/echo other")
    box.policy(deny_binaries=["tool"])
    source = f"""{PRELUDE}
for name in ("tool", "other"):
    attempt(os.execve, os.open(name, os.O_PATH), [name, name, "ran"], {{}})
"""
    assert box.python(source) == "EACCES\nother ran\n"


@pytest.mark.parametrize("grants", [[], ["/"]])
def test_a_hidden_file_given_for_output_stays_hidden(box, grants):
    box.policy(allow_read=grants)
    box.write(".env", "SECRET\n")
    box.write("plain", "plain\n")
    command = " ".join(box.run_argv("-c"))
    script = f"{command} 'cat plain; cat /dev/stderr; echo more >&2' 2>> .env"
    assert box.host(script) == "plain\n"
    assert (box.workspace / ".env").read_text().endswith("more\n")


def test_subvolumes_cannot_be_made_or_removed(native):
    """btrfs and bcachefs make these names without asking Landlock."""
    source = f"""{PRELUDE}
folder = os.open(".", os.O_RDONLY)
for request in (0x50009401, 0x5000940E, 0x5000940F, 0x50009417, 0x50009418, 0x5000943F,
                0x4020BC10, 0x4020BC11):
    attempt(fcntl.ioctl, folder, request, bytearray(4096))
"""
    assert native.python(source).split() == ["EPERM"] * 8


def test_only_the_usual_families_of_socket_exist(native):
    source = """
import errno, socket
def exists(family):
    for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM, socket.SOCK_SEQPACKET, socket.SOCK_RAW):
        try:
            return socket.socket(family, kind)
        except OSError as error:
            if error.errno != errno.EAFNOSUPPORT:
                return True
print(*(socket.AddressFamily(n).name for n in range(64) if n != socket.AF_INET6 and exists(n)))
"""
    assert native.python(source) == "AF_UNIX AF_INET AF_NETLINK\n"


def test_the_callers_group_keeps_its_priority(native):
    script = "renice -n 19 -g 0 || echo refused; renice -n 19 -p $$ > /dev/null; nice"
    command = " ".join(native.run_argv("-c"))
    out = native.host(f"nice; {command} '{script}'; nice", process_group=0).split()
    assert out[1:] == ["refused", "19", out[0]]


def test_a_terminal_does_not_carry_a_signal_to_the_caller(native):
    """A terminal in asynchronous mode signals its whole foreground group."""
    if tuple(map(int, os.uname().release.split(".")[:2])) < (6, 12):
        missing("Linux 6.12")
    source = f"""{PRELUDE}
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPWR])
fcntl.fcntl(0, fcntl.F_SETSIG, signal.SIGPWR)
fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC)
print("ready", flush=True)
print(signal.sigwait([signal.SIGPWR]).name)
"""
    native.write("ask.py", source)
    command = " ".join(native.run_argv("--", "python3", "ask.py"))
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", 0) as keys, open(terminal) as stdin:
        argv = ["setsid", "--ctty", "sh", "-c", f"{command}; echo caller lives"]
        caller = native.start(argv, stdin=stdin)
        assert caller.stdout.readline() == "ready\n"
        keys.write(b"\n")
        assert caller.communicate(timeout=60)[0] == "SIGPWR\ncaller lives\n"


def test_a_repository_with_worktrees_cannot_be_unmade_by_a_rename(box):
    box.repository()
    box.host("git clone -q --bare . store; git -C store worktree add -q ../tree")
    harmless = "printf '[core]\\nbare = true\\n' >"
    box.ok(f"cd store; {harmless} new; mv new config.worktree")
    box.refused(f"cd store; {harmless} HEAD; mv HEAD config.worktree")
    assert (box.workspace / "store/HEAD").exists()
