"""Commands on a real terminal, started from an interactive shell."""

import fcntl
import os
import re
import select
import shlex
import struct
import termios
import time

import pytest
from harness import need, wait_until

CTRL_C, CTRL_Z, ESCAPE = "\x03", "\x1a", "\x1b"


class Terminal:
    def __init__(self, box):
        self.box, self.unread = box, ""
        self.fd, self.device = os.openpty()
        if box.uid is not None:
            os.fchown(self.device, box.uid, box.uid)
        self.resize(24, 80)
        self.shell = box.start(
            ["setsid", "--ctty", "bash", "--norc", "--noediting", "-i"],
            env={"PS1": "outer> ", "TERM": "vt100"},
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.device),
        )
        self.expect("outer> ")

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def expect(self, pattern):
        """Waits for `pattern`, and returns what came up to its end."""
        deadline = time.monotonic() + 20
        while not (found := re.search(pattern, self.unread)):
            assert time.monotonic() < deadline, f"no {pattern!r} in {self.unread!r}"
            if select.select([self.fd], [], [], 0.1)[0]:
                self.unread += os.read(self.fd, 65536).decode(errors="replace")
        text, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return text

    def run(self, *argv):
        self.type(shlex.join(self.box.run_argv("--", *argv)) + "\n")
        self.expect("\n")

    def status(self):
        self.expect("outer> ")
        self.type("echo status=$?\n")
        return int(re.findall(r"status=(\d+)", self.expect(r"status=\d+\s+outer> "))[-1])

    def resize(self, rows, columns):
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def is_raw(self):
        return not termios.tcgetattr(self.device)[3] & termios.ICANON


@pytest.fixture
def terminal(box):
    opened = Terminal(box)
    yield opened
    os.close(opened.fd)
    os.close(opened.device)


def test_the_command_has_the_terminal(terminal):
    terminal.run("sh", "-c", 'read -r line < /dev/tty; echo "got $line" > $(tty); stty size')
    terminal.type("words\n")
    terminal.expect("got words\r\n24 80")
    assert terminal.status() == 0


def test_an_editor_with_raw_mode_resize_and_suspend(box, terminal):
    terminal.run(need("vim.tiny"), "-u", "NONE", "-N", "note")
    terminal.expect(r"\[New")
    assert terminal.is_raw()
    # Vim drops a resize that comes while it redraws, so this one comes while it reads a command.
    terminal.type(f"ifirst{ESCAPE}:set columns")
    terminal.expect("set columns")
    terminal.resize(30, 100)
    terminal.type("?")
    terminal.expect("(~\r\n){27}")
    terminal.type("\r")
    terminal.expect("columns=100")

    terminal.type(CTRL_Z)
    terminal.expect("Stopped(?s:.*)outer> ")
    assert not terminal.is_raw()
    terminal.type("fg\n")
    terminal.expect("first")
    wait_until(terminal.is_raw)
    terminal.type(f"osecond{ESCAPE}:wq\r")
    assert terminal.status() == 0
    assert (box.workspace / "note").read_text() == "first\nsecond\n"


def test_ctrl_c_ends_the_command(terminal):
    terminal.run("sh", "-c", "echo ready; exec sleep 600")
    terminal.expect("ready")
    terminal.type(CTRL_C)
    assert terminal.status() == 130


def test_ctrl_c_ends_a_loop_around_the_run(box, terminal):
    command = shlex.join(box.run_argv("--", "sh", "-c", "echo re''ady; exec sleep 600"))
    terminal.type(shlex.join(["bash", "-c", f"{command}; touch went-on"]) + "\n")
    terminal.expect("ready")
    terminal.type(CTRL_C)
    assert terminal.status() == 130
    assert not (box.workspace / "went-on").exists()


def test_a_handled_ctrl_c_arrives_once(box, terminal):
    terminal.run(*box.signal_counter("SIGINT"))
    terminal.expect("ready")
    terminal.type(CTRL_C)
    terminal.expect("got")
    terminal.type("\n")
    assert "got" not in terminal.expect("outer> ")


def test_ctrl_z_bg_and_fg(terminal):
    terminal.run("sh", "-c", 'echo ready; read -r line; echo "got $line"; exit 4')
    terminal.expect("ready")
    terminal.type(CTRL_Z)
    terminal.expect("Stopped(?s:.*)outer> ")
    # In the background it stops again, as soon as it reads.
    terminal.type("bg; wait %1; echo waited=$?\n")
    terminal.expect("waited=149(?s:.*)outer> ")
    terminal.type("fg\nwords\n")
    terminal.expect("got words")
    assert terminal.status() == 4


@pytest.mark.parametrize("shell", ["bash --norc --noediting", "dash"])
def test_an_interactive_shell_inside_has_job_control(terminal, shell):
    terminal.run("env", "PS1=inner> ", *shell.split(), "-i")
    assert terminal.expect("inner> ") == "inner> "
    terminal.type("sh -c 'echo re\"\"ady; exec sleep 600'\n")
    terminal.expect("ready")
    terminal.type(CTRL_Z)
    terminal.expect("Stopped(?s:.*)inner> ")
    terminal.type("kill -9 %1; fg\n")
    terminal.expect("inner> ")
    terminal.type("exit 6\n")
    assert terminal.status() == 6


@pytest.mark.parametrize("shell", ["bash --norc", "dash"])
def test_an_interactive_shell_gives_the_terminal_back(terminal, shell):
    terminal.run("sh", "-c", f'PS1="inner> " {shell} -i; echo back; read -r line; exit $line')
    terminal.expect("inner> ")
    terminal.type("exit\n")
    terminal.expect("back")
    terminal.type("7\n")
    assert terminal.status() == 7


def test_the_command_cannot_type_into_the_terminal(terminal):
    source = "import fcntl, termios; fcntl.ioctl(0, termios.{}, b'#' * 8)"
    terminal.run("python3", "-c", source.format("TIOCGWINSZ"))
    assert terminal.status() == 0
    terminal.run("python3", "-c", source.format("TIOCSTI"))
    terminal.expect("Operation not permitted")
    assert terminal.status() == 1


def test_the_command_can_make_terminals_of_its_own(box):
    source = "import pty; pty.spawn(['sh', '-c', 'test -t 0 && echo own > /dev/tty'])"
    assert box.python(source) == "own\n"
