"""A state folder that is full, read-only or damaged."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from box import ORDINARY
from environments import describe, inside, ok, report
from harness import User, wait_until
from web_client import api, call

RUN = ("run", "-c", "echo ran")
SERVE = ("serve", "--no-open", "--port", "0")
PAGE = os.sysconf("SC_PAGE_SIZE")


def state_of(user):
    return user.home / ".local/state/opendevhub"


def ask_for(user, host):
    """Returns the command that approves it."""
    user.write(".odh.json", json.dumps({"sandbox": {"domains": [host]}}))
    return "approve", "--fingerprint", report(user, "review", status=3)["fingerprint"]


def approved_hosts(user):
    approvals = report(user, "approvals", "list")["approvals"]
    return [change["value"] for it in approvals for change in it["changes"]]


def assert_refused(user, command, *words):
    result = user.odh(*command)
    assert (result.returncode, result.stdout) == (125 if command == RUN else 1, ""), result.stderr
    assert all(word in result.stderr for word in words), result.stderr


def contents(folder):
    """SQLite's -shm file is an index that it makes anew."""
    files = (it for it in folder.rglob("*") if it.is_file() and not it.name.endswith("-shm"))
    return {it.name: it.read_bytes() for it in files if it.stat().st_size}


@pytest.fixture
def veteran(scratch, prefix):
    """An ordinary user who has served, run and approved. All of it is in the main file."""
    user = User(scratch, prefix, ORDINARY if os.geteuid() == 0 else None)
    server = user.serve().process
    ok(user, *RUN)
    ok(user, *ask_for(user, "old.test"))
    server.terminate()
    server.wait()
    with closing(sqlite3.connect(state_of(user) / "odh.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    yield user
    user.close()


def change(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


def emptied(path):
    path.with_name("odh.db-wal").write_bytes(path.read_bytes())
    path.write_bytes(b"")


def of_another_program(path):
    path.unlink()
    change(path, "CREATE TABLE recipes (name TEXT)")


DAMAGE = {
    "newer": (lambda it: change(it, "PRAGMA user_version = 1000"), "a newer odh", "Upgrade odh"),
    "foreign": (of_another_program, "another program wrote it", "Move it"),
    "text": (lambda it: it.write_text("notes\n" * 999), "not a database", "Move it"),
    "cut": (lambda it: os.truncate(it, 5000), "malformed", "Move it"),
    "emptied": (emptied, "emptied", "Move it"),
    "folder": (lambda it: it.unlink() or it.mkdir(), "not a regular file", "Move it"),
    "fifo": (lambda it: it.unlink() or os.mkfifo(it), "not a regular file", "Move it"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_database_that_odh_cannot_use_is_left_alone(veteran, kind):
    user, (damage, *words) = veteran, DAMAGE[kind]
    path = state_of(user) / "odh.db"
    approve = ask_for(user, "new.test")
    change(path, "PRAGMA wal_checkpoint(TRUNCATE)")
    damage(path)
    before = contents(state_of(user))
    for command in (RUN, SERVE, approve, ("log",), ("ls",)):
        assert_refused(user, command, str(path), *words)
    doctor = user.odh("doctor")
    assert doctor.returncode == 1 and words[0] in doctor.stdout
    after = contents(state_of(user))
    assert before | {"plugins.json": 0} == after | {"plugins.json": 0}

    for it in state_of(user).glob("odh.db-wal"):
        it.rename(user.home / it.name)
    path.rename(user.home / path.name)
    assert ok(user, *RUN) == "ran\n"


def test_a_damaged_record_approves_nothing_more(veteran):
    change(state_of(veteran) / "odh.db", "UPDATE approvals SET changes = '[{'")
    assert_refused(veteran, ("approvals", "list"), "damaged", "Move odh.db")


def test_damaged_memory_of_plugins_is_made_anew(veteran):
    (state_of(veteran) / "plugins.json").write_bytes(b"\0\xff{")
    assert ok(veteran, *RUN) == "ran\n"
    assert json.loads((state_of(veteran) / "plugins.json").read_text())["files"]


def test_a_file_in_place_of_the_state_folder(user):
    user.write(state_of(user), "mine")
    for command in (RUN, SERVE, ("log",)):
        assert_refused(user, command, f"Move {state_of(user)} away")
    assert state_of(user).read_text() == "mine"


@pytest.mark.parametrize("files_too", [False, True])
def test_a_read_only_state_folder(veteran, files_too):
    user, state = veteran, state_of(veteran)
    approve = ask_for(user, "new.test")
    change(state / "odh.db", "PRAGMA wal_checkpoint(TRUNCATE)")
    modes = {it: it.stat().st_mode for it in [state, *(state.iterdir() if files_too else [])]}
    before = contents(state)
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    for command in (RUN, SERVE, approve, ("token", "--reset")):
        assert_refused(user, command, str(state), "writable")
    assert contents(state) == before
    for path, mode in modes.items():
        path.chmod(mode)
    ok(user, *approve)
    assert approved_hosts(user) == ["old.test", "new.test"]


class Disk:
    """A small one in the namespace of an engine, which holds a user's state and config."""

    def __init__(self, user):
        self.engine, self.point = user.engine, user.root / "disk"
        self.point.mkdir()
        self.engine.run(
            ["mount", "-t", "tmpfs", "-o", f"size=64m,mode=700,uid={user.uid}", "disk", self.point]
        )
        self.seen = Path(f"/proc/{self.engine.keeper.pid}/root{self.point}")
        user.env |= {f"XDG_{it}_HOME": f"{self.point}/{it.lower()}" for it in ("STATE", "CONFIG")}

    def leave(self, pages):
        """Fills all but so many pages."""
        with open(self.seen / "filling", "ab", buffering=0) as file:
            with suppress(OSError):
                while file.write(bytes(1 << 20)):
                    pass
            file.truncate(file.tell() - pages * PAGE)

    def free(self):
        (self.seen / "filling").unlink()


@pytest.fixture
def disk(docker_user):
    small = Disk(docker_user)
    yield small
    small.engine.run(["umount", "--lazy", small.point])


def works_or_wants_room(user, *command):
    result = user.odh(*command)
    if result.returncode != 0:
        assert result.returncode == (125 if command == RUN else 1), result.stderr
        assert "room" in result.stderr and "ran" not in result.stdout, result.stderr
    return result.returncode == 0


def test_a_disk_that_is_full_from_the_start(docker_user, disk):
    user = docker_user
    disk.leave(0)
    for command in (RUN, SERVE, ("config", "init")):
        assert not works_or_wants_room(user, *command)
    # Each step of making the database fails in turn.
    for pages in range(1, 100, 3):
        disk.leave(pages)
        if works_or_wants_room(user, *RUN):
            break
    disk.free()
    ok(user, "config", "init")
    assert ok(user, *RUN) == "ran\n"
    assert list(disk.seen.rglob("*.odh-part-*")) == []


def test_a_disk_that_fills_up_loses_nothing(docker_user, disk):
    user, hosts = docker_user, []
    with user.engine.network():
        server = user.serve()
        ok(user, *ask_for(user, "first.test"))
        approve = ask_for(user, "refused.test")
        ok(user, *RUN)
        [question] = api(server, "/api/approvals")["questions"]
        disk.leave(0)
        for command in (RUN, approve, ("token", "--reset")):
            assert not works_or_wants_room(user, *command)
        answer = ("POST", f"/api/questions/{question['id']}", {"answer": "always"})
        assert "Make room" in call(server, *answer, status=409)["error"]
        assert api(server, "/api/runs")["runs"][0]["status"] == 0

        for pages in range(1, 12):
            disk.leave(pages)
            if works_or_wants_room(user, *ask_for(user, f"{pages}.test")):
                hosts.append(f"{pages}.test")
        disk.free()
        assert hosts and approved_hosts(user) == ["first.test", *hosts]
        assert ok(user, *RUN) == "ran\n" and server.process.poll() is None


def test_a_start_on_a_full_disk_can_be_repeated(docker_user, disk):
    user = docker_user
    describe(user)
    ok(user, "ls")
    for pages in (0, 4, 16, 64):
        disk.leave(pages)
        assert not works_or_wants_room(user, "up")
    disk.free()
    ok(user, "up")
    assert inside(user, "echo in") == "in\n" and len(user.engine.containers()) == 1


def test_a_full_disk_leaves_an_agents_settings_as_they_were(docker_user, disk):
    user = docker_user
    text = json.dumps({"note": "x" * (PAGE - 20)})
    (disk.seen / ".claude").mkdir()
    settings = disk.seen / ".claude/settings.json"
    settings.write_text(text)
    os.link(settings, disk.seen / "other-name")
    for path in (settings, settings.parent):
        os.chown(path, user.uid, user.uid)
    user.env |= {"HOME": str(disk.point), "XDG_STATE_HOME": str(user.home / "state")}
    for pages in (0, 1):
        disk.leave(pages)
        assert not works_or_wants_room(user, "setup", "claude")
        assert settings.read_text() == text and list(settings.parent.iterdir()) == [settings]
    disk.free()
    ok(user, "setup", "claude")
    assert "hooks" in json.loads((disk.seen / "other-name").read_text())


def test_a_disk_that_has_turned_read_only(docker_user, disk):
    user = docker_user
    ok(user, *ask_for(user, "old.test"))
    user.engine.run(["mount", "-o", "remount,ro", disk.point])
    for command in (RUN, SERVE, ("token", "--reset")):
        assert_refused(user, command, str(disk.point), "writable")
    user.engine.run(["mount", "-o", "remount,rw", disk.point])
    assert approved_hosts(user) == ["old.test"]


def test_of_servers_that_start_at_once_one_serves(user):
    servers = [user.start(user.odh_argv(*SERVE)) for _ in range(6)]
    wait_until(lambda: sum(it.poll() is None for it in servers) <= 1, 60)
    [winner] = [it for it in servers if it.returncode is None]
    for loser in set(servers) - {winner}:
        assert loser.returncode == 1 and "already running" in loser.stderr.read()
    assert winner.stdout.readline() == ok(user, "open", "--no-open")
    assert (state_of(user) / "control.sock").is_socket()
