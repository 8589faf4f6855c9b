"""Each way to install odh gives an ordinary user a program that does the main job."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
from author import install_odh
from box import ORDINARY
from harness import BUILD, PATH, ROOT, User, need, not_sanitized

pytestmark = not_sanitized


def output(*argv):
    done = subprocess.run(argv, env={"PATH": PATH}, capture_output=True, text=True, umask=0o077)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages():
    """The .deb and the tarball, made as scripts/package makes them."""
    need("dpkg-shlibdeps")
    with tempfile.TemporaryDirectory(prefix="odh-packages-") as folder:
        config = BUILD / "CPackConfig.cmake"
        output(need("fakeroot"), shutil.which("cpack"), "--config", config, "-B", folder)
        yield {it.suffix: it for it in Path(folder).iterdir() if it.is_file()}


@pytest.fixture
def place(scratch):
    """A folder that anyone can read."""
    scratch.chmod(0o755)
    return scratch


def do_the_main_job(place, prefix):
    job = shutil.copy(ROOT / "tests/e2e/main_job.sh", place)
    someone = User(place / "user", prefix, ORDINARY if os.geteuid() == 0 else None)
    result = someone.call([job, prefix], timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"works in {prefix}." in result.stdout


def test_an_install_works_after_it_is_moved(place):
    prefix = install_odh(place / "first").rename(place / "moved here")
    for path in prefix.rglob("*"):
        assert path.resolve().is_relative_to(prefix) and path.exists()
        assert path.stat().st_mode & 0o026 == 0o004, path
    do_the_main_job(place, prefix)


def test_the_tarball_works(place, packages):
    with tarfile.open(packages[".gz"]) as tarball:
        assert {(it.uid, it.gid) for it in tarball} == {(0, 0)}
    subprocess.run(["tar", "-xf", packages[".gz"], "-C", place], check=True, umask=0o022)
    do_the_main_job(place, place / packages[".gz"].name.removesuffix(".tar.gz"))


def test_the_deb_works_and_depends_on_what_it_links(place, packages):
    deb, prefix = packages[".deb"], place / "root/usr"
    output("dpkg-deb", "--extract", deb, place / "root")
    do_the_main_job(place, prefix)

    depends = set(re.findall(r"(?:^|, )([^ ,\n]+)", output("dpkg-deb", "--field", deb, "Depends")))
    assert {"git", "ca-certificates"} <= depends
    programs = [
        it for it in prefix.rglob("*") if it.is_file() and it.read_bytes()[:4] == b"\x7fELF"
    ]
    linked = set(re.findall(r"NEEDED +(\S+)", output("objdump", "-p", *programs)))
    supplied = {Path(it).name for it in output("dpkg", "--listfiles", *depends).splitlines()}
    assert "libc.so.6" in linked and linked <= supplied


@pytest.mark.parametrize("abi, gets_profile", [("3.0", False), ("4.0", True)])
def test_the_deb_adds_its_profile_only_for_apparmor_4(place, packages, abi, gets_profile):
    output("dpkg-deb", "--raw-extract", packages[".deb"], place / "root")
    profiles = place / "root/etc/apparmor.d"
    (profiles / "abi").mkdir(parents=True)
    (profiles / "abi" / abi).touch()
    for script, action, there in ("postinst", "configure", gets_profile), (
        "postrm",
        "remove",
        False,
    ):
        output("env", f"DPKG_ROOT={place}/root", place / "root/DEBIAN" / script, action)
        assert (profiles / "odh-usr").exists() == there
