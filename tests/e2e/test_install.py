"""An install, and what the Linux backends' probes say when something is amiss."""

import json

import pytest
from author import install_odh


@pytest.fixture
def installed(user):
    user.prefix = install_odh(user.root / "the prefix")
    return user


def listed(user, outer=(), **options):
    result = user.call([*outer, *user.odh_argv("plugins", "--json")], **options)
    assert result.returncode == 0, result.stderr
    return {plugin["name"]: plugin for plugin in json.loads(result.stdout)}


def test_an_install_is_complete_and_can_move(installed):
    profile = (installed.prefix / "share/odh/apparmor/odh").read_text()
    assert f'profile odh "{installed.prefix}/{{bin/odh,' in profile
    installed.prefix = installed.prefix.rename(installed.root / "moved")
    for path in ("bin/opendevhub", "include/odh/plugin.h", "share/odh/odh.schema.json"):
        assert (installed.prefix / path).is_file()
    native = listed(installed)["native"]
    assert native["file"] == f"{installed.prefix}/lib/odh/plugins/native.so"
    assert native["probe"]["works"]


def test_a_missing_launcher_is_named(installed):
    (installed.prefix / "libexec/odh/odh-native").unlink()
    found = listed(installed, env={"PATH": "/nowhere"})
    native, bubblewrap = found["native"]["probe"], found["bubblewrap"]["probe"]
    assert not native["works"] and "odh-native is missing" in native["detail"]
    assert not bubblewrap["works"] and "apt install bubblewrap" in bubblewrap["fix"]


@pytest.mark.parametrize(
    "obstacle, fix",
    [
        # Both last only as long as the test's own namespaces.
        ("echo 0 >/proc/sys/user/max_user_namespaces", "user.max_user_namespaces="),
        ("mount --bind /dev/null /proc/uptime", "systempaths=unconfined"),
    ],
)
def test_a_probe_finds_a_real_obstacle(user, obstacle, fix):
    for step, works in (("true", True), (obstacle, False)):
        found = listed(user, ["unshare", "-Urm", "sh", "-c", f'{step} && exec "$@"', "-"])
        for name in ("native", "bubblewrap"):
            probe = found[name]["probe"]
            assert (probe["works"], fix in probe["fix"]) == (works, not works), probe
