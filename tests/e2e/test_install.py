"""What the Linux backends' probes say when something is amiss with an install or a machine."""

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
