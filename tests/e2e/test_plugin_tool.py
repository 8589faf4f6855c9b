"""odh-plugin's new, build, validate and install."""

import json
import shutil

import pytest
from author import failures
from harness import BUILD, need

FIXTURES = BUILD / "tests/abi/fixtures"


def drop_in(author):
    return author.home / ".local/share/opendevhub/plugins"


@pytest.mark.parametrize("language", ["c", "cpp"])
@pytest.mark.parametrize("kind", ["approval", "sandbox"])
def test_a_new_plugin_builds_passes_its_tests_and_loads(author, kind, language):
    if kind == "sandbox":
        need("bwrap")
    author.must_tool("new", kind, "my-own", "--lang", language)
    built = author.tool("build", "my-own", umask=0o002)
    assert (built.returncode, built.stderr) == (0, "") and "warning" not in built.stdout
    tested = author.must(shutil.which("ctest"), "--test-dir", "my-own/build", "--output-on-failure")
    assert "0 tests failed out of 2" in tested
    author.must_tool("install", "my-own/build/my-own.so")
    listed = {it["name"]: it for it in json.loads(author.odh("plugins", "--json").stdout)}
    assert (listed["my-own"]["state"], listed["my-own"]["interfaces"]) == ("ok", [f"odh.{kind}/1"])


def test_the_build_folder_is_an_sdk_too_and_a_failed_build_fails(author):
    author.prefix = BUILD
    author.must_tool("new", "approval", "mine", "--lang", "c")
    author.must_tool("build", "mine")
    author.must_tool("validate", "mine/build/mine.so")
    author.write("mine/plugin.c", "#error unfinished\n")
    result = author.tool("build", "mine")
    assert result.returncode == 1 and "unfinished" in result.stdout + result.stderr


@pytest.mark.parametrize(
    "args, status, message",
    [
        (["new", "theme", "x"], 2, "sandbox, runtime or approval"),
        (["new", "sandbox", "../x"], 2, "cannot be named"),
        (["new", "sandbox", "auto"], 2, "cannot be named"),
        (["new", "sandbox", "x", "--lang", "go"], 2, "c or cpp"),
        (["new", "sandbox", "taken"], 1, "exists already"),
        (["build", "taken"], 1, "no CMakeLists.txt"),
        (["validate", "absent.so"], 1, "does not exist"),
        (["install", "taken/file"], 1, "not a shared library"),
        ([], 2, "odh-plugin --help"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(author, args, status, message):
    kept = author.write("taken/file", "mine")
    result = author.tool(*args)
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
    assert [it for it in author.home.rglob("*") if it.is_file()] == [kept]


@pytest.mark.parametrize(
    "fixture, message",
    [
        ("sample", ""),
        ("newer", ""),
        ("wrong_major", "ABI version 2"),
        ("short_struct", "too short"),
        ("null_function", "is null"),
        ("no_entry", "lacks the symbol"),
        ("unresolved", "odh_not_defined_anywhere"),
        ("crash", "crashes"),
    ],
)
def test_validate_makes_the_hosts_checks(author, fixture, message):
    found = failures(author.checks("validate", FIXTURES / f"{fixture}.so"))
    assert message in found["loads"] if message else not found


@pytest.mark.parametrize(
    "edit, link, check, status",
    [
        (("static int equals", "ODH_EXPORT int equals"), "", "exports", "failed"),
        ((), "-Wl,-rpath,'$ORIGIN'", "linking", "failed"),
        ((), "-Wl,-z,lazy", "linking", "warning"),
        (("equals(id, ODH_APPROVAL_ID)", "id.data[4] == 'a'"), None, "query", "failed"),
        (("? &table : NULL", "? NULL : NULL"), None, "loads", "failed"),
    ],
)
def test_validate_makes_its_own_checks(author, edit, link, check, status):
    checks = author.checks("validate", author.variant("approval", *edit, link=link))
    assert checks[check]["status"] == status
    assert set(failures(checks)) <= {check}


def test_a_running_server_picks_up_an_install_and_an_upgrade(author):
    author.configure(plugins={"approval": ["mine"]})
    author.write(".odh.json", json.dumps({"sandbox": {"expose_ports": [3000]}}))
    server = author.serve()
    assert 'no plugin named "mine"' in author.odh("run", "--", "true").stderr
    author.must_tool("install", author.variant("approval"))
    assert author.odh("run", "--", "true").stderr == ""
    with open(drop_in(author) / "mine.so", "rb") as held:
        before = (author.workspace / "mine.so").read_bytes()
        author.must_tool("install", author.variant("approval", "VERDICT_ALLOW", "VERDICT_DENY"))
        assert held.read() == before
    assert "mine denied it" in author.odh("run", "--", "true").stderr
    assert [it.name for it in drop_in(author).iterdir()] == ["mine.so"]
    assert server.process.poll() is None


def test_install_refuses_what_odh_would_not_load(author):
    result = author.tool("install", author.variant("approval", name="manual"))
    assert result.returncode == 1 and "is taken by" in result.stderr
    plugin = author.variant("approval")
    drop_in(author).mkdir(parents=True)
    drop_in(author).chmod(0o777)
    result = author.tool("install", plugin)
    assert result.returncode == 1 and "chmod go-w" in result.stderr
    assert not list(drop_in(author).iterdir())
    drop_in(author).chmod(0o755)
    assert json.loads(author.must_tool("install", plugin, "--json"))["name"] == "mine"
