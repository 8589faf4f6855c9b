"""Real work, inside the sandbox and outside."""

import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from rig import ROOT, Figure, Rig, confined, make_files

GIB = 1 << 30


def slowdown(
    rig: Rig, name: str, script: str, cwd: Path, rounds: int, targets: tuple[float, float | None],
    prepare: str = "true",
) -> Figure:  # fmt: skip
    argv = ["sh", "-ec", script]
    with rig.server():
        commands = {"inside": confined(argv), "outside": argv}
        times = rig.compare(commands, cwd, rounds, lambda: rig.shell(prepare, cwd))
    detail = f"{times['inside']:.0f} ms; unconfined {times['outside']:.0f} ms"
    return Figure(name, detail, times["inside"] / times["outside"], *targets)


def files(rig: Rig) -> Iterator[Figure]:
    tree = rig.workspace("grep")
    make_files(tree, 40_000)
    yield slowdown(rig, "grep -r, 40,000 files", "grep -r value_39999 .", tree, 15, (1.15, 1.0))
    work = rig.workspace("unpack")
    make_files(work / "tree", 10_000)
    rig.shell("tar cf tree.tar tree; rm -r tree", work)
    script = "tar xf tree.tar --no-same-owner; rm -r tree"
    yield slowdown(rig, "unpack and remove 10,000 files", script, work, 9, (2.5, 1.3), "sync")


def build(rig: Rig) -> Iterator[Figure]:
    work = rig.workspace("build")
    shutil.copytree("/usr/src/googletest", work / "source")
    script = "cmake -S source -B out -G Ninja; ninja -C out -j2"
    yield slowdown(rig, "build GoogleTest", script, work, 7, (1.05, None), "rm -rf out")


def npm(rig: Rig) -> Iterator[Figure]:
    work = rig.workspace("npm")
    for name in ("package.json", "package-lock.json"):
        shutil.copy(ROOT / "web" / name, work)
    install = "npm install --ignore-scripts --no-audit --no-update-notifier --cache .npm --silent"
    # The user's own settings fill the cache, so that the timed installs need no registry.
    subprocess.run(install.split(), cwd=work, check=True, stdout=subprocess.DEVNULL)
    script, clean = f"{install} --offline", "rm -rf node_modules; sync"
    yield slowdown(
        rig, "npm install, the dashboard's packages", script, work, 7, (1.2, None), clean
    )


def serve_zeros(listener: socket.socket) -> None:
    chunk = bytes(1 << 20)
    while True:
        with listener.accept()[0] as client:
            client.recv(65536)
            client.sendall(f"HTTP/1.1 200 OK\r\nContent-Length: {GIB}\r\n\r\n".encode())
            for _ in range(GIB // len(chunk)):
                client.sendall(chunk)


def proxy(rig: Rig) -> Iterator[Figure]:
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=serve_zeros, args=(listener,), daemon=True).start()
    target = f"127.0.0.1:{listener.getsockname()[1]}"
    rig.policy(domains=[target])
    curl = ["curl", "-fsS", "--noproxy", "", "--proxytunnel", f"http://{target}/"]
    with rig.server():
        times = rig.compare({"proxy": confined(curl), "direct": curl}, rig.workspace("proxy"), 9)
    through, direct = (GIB / times[name] / 1e6 for name in ("proxy", "direct"))
    detail = f"{through:.1f} GB/s; direct {direct:.1f} GB/s"
    yield Figure("1 GiB through the proxy", detail, through / direct, 0.4, 0.7, higher=True)
