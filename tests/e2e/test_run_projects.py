"""Real toolchains work under the default policy."""

import hashlib
import io
import json
import tarfile
import zipfile

from harness import need

# Prints how many calls were seen to happen twice, how many of them were opens, and what is left.
STORM = """
import os, signal, socket
signal.signal(signal.SIGALRM, lambda *_: None)
signal.siginterrupt(signal.SIGALRM, False)
signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
steps = [
    lambda: os.mkdir("d"),
    lambda: os.close(os.open("d/a", os.O_CREAT | os.O_EXCL | os.O_WRONLY)),
    lambda: os.link("d/a", "d/b"),
    lambda: os.symlink("a", "d/c"),
    lambda: os.rename("d/b", "d/e"),
    *(lambda name=name: os.unlink("d/" + name) for name in "ace"),
    lambda: os.rmdir("d"),
]
twice = []
for n in range(1000):
    for step in steps:
        try:
            step()
        except (FileExistsError, FileNotFoundError):
            twice.append(steps.index(step))
    ours.sendmsg([b"%d" % n])
    while theirs.recv(9) != b"%d" % n:
        twice.append(-1)
signal.setitimer(signal.ITIMER_REAL, 0)
print(len(twice), twice.count(1), os.listdir(), len(os.listdir("/proc/self/fd")))
"""


def tarball(files):
    """Its files belong to someone else."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.uid, entry.gid = len(text), 1234, 1234
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def registry(box):
    """Starts a web server and allows it. Returns its URL and its pages, to be filled."""
    pages = {}
    port = box.web_server(pages)
    box.policy(domains=["@defaults", f"127.0.0.1:{port}"])
    return f"http://127.0.0.1:{port}", pages


def home_files(box):
    """What the home folder holds, apart from the project and odh's own folders."""
    files = (path for path in box.home.rglob("*") if path.is_file())
    return {
        path: path.read_bytes()
        for path in files
        if "opendevhub" not in path.parts and box.workspace not in path.parents
    }


def quietly(box, script):
    """Runs a script that must meet no denial and leave the home folder as it was."""
    before = home_files(box)
    result, report = box.report("set -e\n" + script)
    assert result.returncode == 0, result.stdout + result.stderr
    assert [each for each in report["denials"] if "__pycache__" not in each["target"]] == []
    assert home_files(box) == before
    return result.stdout


def test_one_sandbox_builds_commits_installs_and_refuses(box):
    need("cmake"), need("npm")
    url, pages = registry(box)
    package = {"name": "greet", "version": "1.0.0", "scripts": {"install": "touch installed"}}
    packed = pages["/greet.tgz"] = tarball(
        {"package/package.json": json.dumps(package), "package/index.js": "console.log('greeted')"}
    )
    package["dist"] = {"tarball": f"{url}/greet.tgz", "shasum": hashlib.sha1(packed).hexdigest()}
    pages["/greet"] = json.dumps(
        {"name": "greet", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": package}}
    ).encode()
    box.write("package.json", "{}")
    box.write("main.c", '#include <stdio.h>\nint main(void) { puts("built"); }\n')
    box.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(p main.c)\n",
    )
    box.repository()
    box.write(box.home / ".ssh/id_ed25519", "key")
    box.write(box.home / ".bash_history", "history")
    forbidden = [
        "cat ~/.ssh/id_ed25519",
        "cat ~/.bash_history",
        "touch ~/outside",
        f"curl -fs 127.0.0.1:{box.web_server()}",
    ]
    before = home_files(box)
    output = box.ok(
        "cmake -B build >&2; cmake --build build >&2; build/p\n"
        f"npm install --no-audit --registry {url} greet >&2; node node_modules/greet\n"
        "git add package.json; git commit -qm 'Add greet'\n"
        + "".join(f"{command} || echo refused\n" for command in forbidden)
    )
    assert output.split() == ["built", "greeted"] + ["refused"] * len(forbidden)
    assert box.host("git log -1 --format=%s; ls node_modules/greet/installed").startswith("Add")
    assert home_files(box) == before
    box.host("\n".join(forbidden))


def test_temporary_files_and_the_cache_folder(box):
    box.write(box.home / ".cache/tool/entry", "real")
    script = (
        'file=$(mktemp); folder=$(mktemp -d); mv "$file" "$folder"; rm -r "$folder"\n'
        "mkdir -p ~/.cache/tool; echo private > ~/.cache/tool/entry"
    )
    quietly(box, script)
    assert quietly(box, "cat ~/.cache/tool/entry") == "private\n"


def test_pip(box):
    url, pages = registry(box)
    wheel, name = io.BytesIO(), "greet-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("greet.py", "print('greeted')")
        info = "greet-1.0.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "")
    pages[f"/{name}"] = wheel.getvalue()
    script = (
        "/usr/bin/python3 -m venv --without-pip --system-site-packages .venv\n"
        ". .venv/bin/activate\n"
        f"python -m pip install -q --disable-pip-version-check --no-index {url}/{name}\n"
        "python -m greet; mkdir -p $(python -m pip cache dir)"
    )
    assert quietly(box, script) == "greeted\n"


def test_cargo(box):
    need("cargo")
    manifest = '[package]\nname = "greet"\nversion = "1.0.0"\n'
    box.write("greet/Cargo.toml", manifest)
    box.write("greet/src/lib.rs", "")
    box.host("cd greet; git init -q; git add -A; git commit -qm first")
    script = (
        "cargo new -q app; cd app\n"
        f"""echo 'greet = {{ git = "file://{box.workspace}/greet" }}' >> Cargo.toml\n"""
        "cargo run -q; git add -A; git commit -qm first; git config core.filemode; ls ~/.cargo/git"
    )
    assert quietly(box, script).split()[:3] == ["Hello,", "world!", "true"]


def test_a_new_repository_tracks_file_modes(box):
    assert quietly(box, "git init -q new; git -C new config core.filemode") == "true\n"


def test_python_multiprocessing(box):
    box.write(
        "work.py",
        """
import multiprocessing, multiprocessing.shared_memory
if __name__ == "__main__":
    for method in ("fork", "spawn", "forkserver"):
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool, context.Manager() as manager:
            print(sum(manager.list(pool.map(abs, [-1, -2]))))
    multiprocessing.shared_memory.SharedMemory(create=True, size=10).unlink()
""",
    )
    assert quietly(box, "python3 work.py") == "3\n" * 3


def test_archives_with_foreign_owners_unpack(box):
    (box.workspace / "a.tgz").write_bytes(tarball({"d/file": "text\n"}))
    script = "tar xf a.tgz; cp -a d copy; python3 -m tarfile -e a.tgz py; cat {d,copy,py/d}/file"
    assert quietly(box, script) == "text\n" * 3


def test_calls_happen_once_under_a_storm_of_signals(box):
    twice, opens_twice, left = box.python(STORM).split(" ", 2)
    assert (opens_twice, left) == ("0", "[] 6\n")
    # Signals restart well over a thousand of the 10,000 calls. An older kernel can accept a reply
    # and restart the call even so, and it confirms delivery only for opens.
    assert int(twice) < 100
