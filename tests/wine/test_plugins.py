"""DLL plugins, as `odh plugins`, `odh doctor` and `odh-plugin` see them."""

import json
import tempfile

import pytest
from harness import BUILD
from web_client import api
from wine_user import native

FIXTURES = BUILD / "tests/abi/fixtures"
REASONS = {
    "native": "Linux",
    "bubblewrap": "Linux",
    "seatbelt": "macOS",
    "srt": "Linux or macOS",
    "fence": "Linux or macOS",
    "nono": "Linux or macOS",
    "srt-win": "SRT_WIN_PATH",
}


@pytest.fixture
def trusted_folder():
    """Wine shows /tmp as a folder from which anyone may delete."""
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        yield folder


def plugins(user):
    return {it["name"]: it for it in json.loads(user.odh("plugins", "--json").stdout)}


def test_every_backend_is_listed_with_its_reason(user):
    listed = plugins(user)
    assert {it["state"] for it in listed.values()} == {"ok"}
    assert listed.keys() == REASONS.keys() | {"manual", "rules", "webhook"}
    text = user.odh("plugins").stdout
    for name, reason in REASONS.items():
        probe = listed[name]["probe"]
        assert not probe["works"] and reason in probe["detail"] and probe["fix"]
        assert listed[name]["file"].endswith(f"/{name}.dll") and probe["detail"] in text


def test_with_no_backend_both_doctor_and_run_say_what_to_install(user):
    doctor = user.odh("doctor")
    assert doctor.returncode == 1
    for step in ("npm install -g @anthropic-ai/sandbox-runtime", "SRT_WIN_PATH", "`install`"):
        assert step in doctor.stdout
    result = user.odh("run", "-c", "echo ran")
    assert (result.returncode, result.stdout) == (125, "") and "npm install -g" in result.stderr


@pytest.mark.parametrize(
    "generation, step",
    [("current", "install`, and accept the prompt"), ("older", "--name sandbox-runtime-net`")],
)
def test_doctor_gives_each_generations_install_step(box, generation, step):
    (box.tools / generation).touch()
    box.configure(sandbox={"accept_unenforced": ["*"]})
    (box.tools / "absent").touch()
    result = box.odh("doctor")
    assert result.returncode == 1 and step in result.stdout
    (box.tools / "absent").unlink()
    result = box.odh("doctor")
    assert result.returncode == 0 and "commands run in srt-win" in result.stdout, result.stdout


@pytest.mark.parametrize(
    "fixture, problem",
    [
        ("sample", ""),
        ("wrapped", ""),
        ("wrong_major", "ABI version 2"),
        ("no_entry", "lacks the symbol"),
        ("unresolved", "cannot be loaded"),
        ("crash", "crashes"),
    ],
)
def test_validate(user, fixture, problem):
    result = user.plugin_tool("validate", native(FIXTURES / f"{fixture}.dll"))
    assert result.returncode == (1 if problem else 0), result.stdout + result.stderr
    assert (problem or "odh_plugin_entry_v1 alone") in result.stdout


@pytest.mark.parametrize("name", ["srt-win", "rules", "webhook"])
def test_our_own_plugins_are_valid(user, name):
    result = user.plugin_tool("validate", BUILD / f"lib/odh/plugins/{name}.dll")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_approval_suite_runs(user):
    result = user.plugin_tool("test", native(BUILD / "lib/odh/plugins/rules.dll"))
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_plugin_can_be_replaced_while_a_server_has_it_loaded(user, trusted_folder):
    user.env["XDG_DATA_HOME"] = native(trusted_folder)
    server = user.serve()
    for _ in range(2):
        result = user.plugin_tool("install", native(FIXTURES / "sample.dll"))
        assert result.returncode == 0, result.stderr
        (sample,) = [it for it in api(server, "/api/plugins") if it["name"] == "sample"]
        assert sample["source"] == "drop-in" and sample["probe"]["works"]
