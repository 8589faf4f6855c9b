"""Container images made of this machine's own programs, so that nothing is pulled."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from harness import missing, need

BUSYBOX = "localhost/busybox:1"
# Also bash, git, ssh-add and getent. Both have the user `dev`, with the ids 1000.
GLIBC = "localhost/glibc:1"
# Also rg, and the libraries that OpenCode needs. It does not hold OpenCode itself.
FOR_OPENCODE = "localhost/for-opencode:1"

SETTINGS = ["ENV PATH=/usr/local/bin:/usr/bin:/bin", 'CMD ["/bin/sh"]']
FILES = {
    "etc/passwd": "root:x:0:0:root:/root:/bin/sh\ndev:x:1000:1000::/home/dev:{shell}\n",
    "etc/group": "root:x:0:\ndev:x:1000:\n",
    "etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    "etc/profile": "",
}


def libraries_of(program: str) -> list[str]:
    return re.findall(r"(/\S+) \(0x", subprocess.getoutput(f"ldd {program}"))


def copy(source: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(source, target)


def add_glibc_programs(top: Path) -> None:
    for name in ("git", "ssh-add", "getent"):
        copy(need(name), top / "usr/bin" / name)
    copy(need("bash"), top / "bin/bash")
    for name in ("bash", "git", "ssh-add", "getent"):
        for library in libraries_of(need(name)):
            copy(library, top / library[1:])
    (top / "usr/share/git-core/templates").mkdir(parents=True)
    (top / "usr/lib/git-core").mkdir(parents=True)
    for name in ("git", "git-upload-pack", "git-receive-pack"):
        (top / "usr/lib/git-core" / name).symlink_to("/usr/bin/git")


def add_opencode_needs(top: Path) -> None:
    copy(need("rg"), top / "usr/bin/rg")
    libraries = libraries_of(need("rg"))
    libc = next(Path(it) for it in libraries if "/libc.so" in it)
    names = ("libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1")
    more = [str(libc.with_name(name)) for name in names]
    for library in libraries + more:
        copy(library, top / library[1:])


def make_archive(image: str, folder: Path) -> Path:
    """A root file system for the engines' `import`."""
    busybox = need("busybox")
    if libraries_of(busybox):
        missing("a static busybox")
    top = folder / re.sub(r"\W", "-", image)
    for name in ("bin", "etc", "home/dev", "root", "tmp", "usr/bin", "usr/local/bin", "var"):
        (top / name).mkdir(parents=True)
    copy(busybox, top / "bin/busybox")
    for name in set(subprocess.getoutput(f"{busybox} --list").split()) - {"busybox"}:
        (top / "bin" / name).symlink_to("busybox")
    (top / "usr/bin/env").symlink_to("/bin/busybox")
    for name, text in FILES.items():
        (top / name).write_text(text.format(shell="/bin/bash" if image != BUSYBOX else "/bin/sh"))
    if image != BUSYBOX:
        add_glibc_programs(top)
    if image == FOR_OPENCODE:
        add_opencode_needs(top)

    def own(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 1000 if entry.name == "./home/dev" else 0
        entry.uname = entry.gname = ""
        entry.mode = 0o1777 if entry.name == "./tmp" else 0o755 if entry.mode & 0o100 else 0o644
        return entry

    path = top.with_suffix(".tar")
    with tarfile.open(path, "w") as archive:
        archive.add(top, ".", filter=own)
    path.chmod(0o644)
    return path
