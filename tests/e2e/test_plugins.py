"""`odh plugins` and `odh doctor`."""

import json
import shutil

import pytest
from harness import BUILD

FIXTURES = BUILD / "tests/abi/fixtures"
DROP_IN = ".local/share/opendevhub/plugins"


def drop_in(user, fixture, name=None):
    folder = user.home / DROP_IN
    folder.mkdir(mode=0o755, parents=True, exist_ok=True)
    path = folder / f"{name or fixture}.so"
    shutil.copyfile(FIXTURES / f"{fixture}.so", path)
    path.chmod(0o644)
    return path


def plugins(user, **options):
    result = user.odh("plugins", "--json", **options)
    assert result.returncode == 0, result.stderr
    return {it["file"].rsplit("/", 1)[1]: it for it in json.loads(result.stdout)}


def doctor(user):
    result = user.odh("doctor", "--json")
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    return report["ok"], {it["name"]: it for it in report["checks"]}


def test_a_fresh_install_is_healthy(user):
    native = plugins(user)["native.so"]
    assert (native["state"], native["source"]) == ("ok", "built-in")
    assert native["probe"]["works"] and "writes" in native["probe"]["enforces"]
    ok, checks = doctor(user)
    assert ok and checks["sandbox"]["detail"] == "commands run in native"


@pytest.mark.parametrize("name, system", [("seatbelt", "macOS"), ("srt-win", "Windows")])
def test_a_backend_for_another_system_says_so(user, name, system):
    plugin = plugins(user)[f"{name}.so"]
    assert (plugin["state"], plugin["priority"]) == ("ok", 0)
    assert not plugin["probe"]["works"] and not plugin["probe"]["enforces"]
    for command in ("plugins", "doctor"):
        assert f"it needs {system}" in user.odh(command).stdout
    refused = user.odh("run", "--backend", name, "-c", "echo ran")
    assert (refused.returncode, refused.stdout) == (125, "")
    assert f"it needs {system}" in refused.stderr
    assert user.odh("run", "-c", "echo ran").stdout == "ran\n"


def test_faulty_files_are_listed_and_fail_the_doctor(user):
    drop_in(user, "sample")
    assert doctor(user)[0]
    drop_in(user, "sample", "twin")
    drop_in(user, "crash")
    drop_in(user, "low").chmod(0o666)
    listed = plugins(user)
    states = [listed[f"{name}.so"]["state"] for name in ("sample", "twin", "crash", "low")]
    assert states == ["ok", "duplicate", "broken", "broken"]
    ok, checks = doctor(user)
    assert not ok and checks["sandbox"]["status"] == "ok"
    for command in ("plugins", "doctor"):
        assert f"fix: Run: chmod go-w {user.home}/{DROP_IN}/low.so" in user.odh(command).stdout


def test_a_failed_probe_matters_only_if_the_backend_is_needed(user):
    folder = drop_in(user, "sample").parent.rename(user.home / "more")
    refusing = {"sample": {"mode": "refuse"}, "smaple": {}}
    user.configure(plugins={"dirs": [str(folder)]}, plugin=refusing)
    ok, checks = doctor(user)
    assert ok and checks["plugin sample"]["fix"] == "Stop telling it to."
    assert checks["plugin.smaple"]["status"] == "warning"
    user.configure(plugins={"dirs": [str(folder)], "sandbox": "sample"}, plugin=refusing)
    ok, checks = doctor(user)
    assert not ok and "told to refuse" in checks["sandbox"]["detail"]


def test_a_workspace_never_supplies_a_backends_program(user):
    drop_in(user, "sample")
    for folder, found in ((user.workspace / ".venv/bin", False), (user.home / "bin", True)):
        tool = user.write(folder / "sample-tool")
        tool.chmod(0o755)
        probe = plugins(user, env={"PATH": f".venv/bin:{folder}"})["sample.so"]["probe"]
        assert probe["detail"] == "found " + (str(tool) if found else "")


def test_a_files_name_cannot_drive_the_terminal(user):
    drop_in(user, "crash", "\x1b[2J")
    for command in ("plugins", "doctor"):
        text = user.odh(command).stdout
        assert "\\x1b[2J" in text and "\x1b" not in text
