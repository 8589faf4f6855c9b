"""The Unix sockets that a command makes work, and the host's are out of its reach."""

import socket
import uuid

import pytest

# Prints how each way of reaching ADDRESS ends.
REACH = """
import errno, socket
def reach(address, kind):
    ways = [lambda s: (s.connect(address), s.send(b"x"))]
    if kind == socket.SOCK_DGRAM:
        ways += [lambda s: s.sendto(b"x", address), lambda s: s.sendmsg([b"x"], [], 0, address)]
    for way in ways:
        try:
            way(socket.socket(socket.AF_UNIX, kind))
            print("reached")
        except OSError as error:
            print(errno.errorcode[error.errno])
"""
KINDS = pytest.mark.parametrize(
    "kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=lambda k: k.name
)


def host_socket(address, kind):
    listener = socket.socket(socket.AF_UNIX, kind | socket.SOCK_NONBLOCK)
    listener.bind(address)
    if kind == socket.SOCK_STREAM:
        listener.listen()
    return listener


def reach(box, addresses, kind, *flags):
    return set(box.python(f"{REACH}for a in {addresses}: reach(a, {int(kind)})", *flags).split())


@KINDS
def test_its_own_sockets_connect(box, kind):
    source = f"""{REACH}
import os
os.symlink("own", "link")
for bound, others in (("own", ["link"]), ("{box.root}/own", []), ("\\0own", [])):
    server = socket.socket(socket.AF_UNIX, {int(kind)})
    server.bind(bound)
    assert os.fsdecode(server.getsockname()) == bound
    if server.type == socket.SOCK_STREAM:
        server.listen()
    for address in (bound, *others):
        reach(address, server.type)
    assert (server.accept()[0] if server.type == socket.SOCK_STREAM else server).recv(9) == b"x"
"""
    assert set(box.python(source).split()) == {"reached"}


@KINDS
def test_the_hosts_sockets_do_not_until_allowed(box, kind):
    paths = [str(box.workspace / "host"), str(box.root / "host")]
    (box.workspace / "link").symlink_to(paths[1])
    with host_socket(paths[0], kind) as first, host_socket(paths[1], kind) as second:
        assert reach(box, [*paths, "link"], kind) == {"EACCES"}
        for listener in (first, second):
            with pytest.raises(BlockingIOError):
                listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)
        box.policy(allow_unix_sockets=paths)
        assert reach(box, [*paths, "link"], kind) == {"reached"}


@KINDS
def test_the_hosts_abstract_sockets_do_not_exist(box, kind):
    address = f"\0odh-{uuid.uuid4()}"
    with host_socket(address, kind):
        assert reach(box, [address], kind) == {"ECONNREFUSED"}
        source = f"{REACH}reach({address!r}, {int(kind)})"
        assert set(box.call(["python3", "-c", source]).stdout.split()) == {"reached"}


def test_a_refused_socket_is_explained(box):
    path = box.workspace / "host"
    with host_socket(str(path), socket.SOCK_STREAM):
        note = box.refused("socat -u /dev/null UNIX-CONNECT:host")
    assert f"Add {path} to sandbox.allow_unix_sockets" in note


def test_descriptors_pass_between_processes(box):
    source = """
import os, socket
server = socket.socket(socket.AF_UNIX)
server.bind("own")
server.listen()
if os.fork() == 0:
    client = socket.socket(socket.AF_UNIX)
    client.connect("own")
    read, write = os.pipe()
    socket.send_fds(client, [b"take"], [read])
    os.write(write, b"through the pipe")
    os._exit(0)
text, (pipe,), *_ = socket.recv_fds(server.accept()[0], 9, 1)
print(text.decode(), open(pipe).read())
"""
    assert box.python(source) == "take through the pipe\n"


def test_a_blocking_send_delivers_everything(box):
    source = """
import socket, threading
ours, theirs = socket.socketpair()
reader = threading.Thread(target=lambda: print(len(theirs.makefile("rb").read())))
reader.start()
sent = ours.sendmsg([bytes(1_000_000), bytes(2_000_000)])
ours.close()
reader.join()
print(sent)
"""
    assert box.python(source) == "3000000\n" * 2
