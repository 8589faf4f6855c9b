"""Random settings give the same result in INI as in JSON, and it is what was written."""

import json

from seeds import seeded
from spellings import ini_text, json_text

PATHS = ["/srv/a", "/srv/My Files", "/srv/a,b", "/srv/a;b", "/srv/x #1", "/srv/größe", "/srv/it's"]
HOSTS = ["a.test", "*.b.test", "c.test:8443", "192.0.2.1", "[2001:db8::1]:80", "*"]
PORTS, FLAGS = [1, 80, 5432, 65535], [True, False]
COMMANDS = ["make", "a; b", 'echo "a, b" # c', "true", "007"]

# Each value is in its normal form. A list is for a list of its items, and a tuple for one of them.
PERSONAL = {
    "provider_keys": ["A_KEY", "b", "1"],
    "host_ports": PORTS,
    "features": ["a.test/b/c:1", 'a.test/b/d {"x":"1","y":true}'],
    "mounts": ["type=bind,source=/a,target=/b", "type=volume,source=v,target=/c,readonly"],
    "dotfiles": ("", "/srv/dots", "https://a.test/dots.git"),
    "dotfiles_install": ("", *COMMANDS),
    "setup": COMMANDS,
}
SANDBOX = {
    "enabled": tuple(FLAGS),
    **dict.fromkeys(["allow_read", "allow_write", "allow_unix_sockets"], PATHS + ["out"]),
    **dict.fromkeys(["deny_read", "deny_write"], PATHS + ["!.env", "1"]),
    "deny_workspace_patterns": ["*.pem", "!a.pem", "[Bb]in/", "a/**/b", "no"],
    "deny_binaries": ["aws", "/usr/bin/gh", "true"],
    "env_whitelist": ["A", "B_*"],
    **dict.fromkeys(["domains", "deny_domains"], HOSTS),
    "unlisted_domains": ("deny", "ask"),
    **dict.fromkeys(["host_ports", "expose_ports"], PORTS),
    "accept_unenforced": ["limits", "*"],
    "on_failure": ("refuse", "run"),
    "upstream_proxy": ("", "http://proxy.test:3128"),
    "upstream_bypass": [".a.test", "10.0.0.0/8"],
    "limits.wall_seconds": (0, 0.5, 600),
    "limits.memory_mb": (0, 4096),
    "limits.processes": (0, 1_000_000_000),
}
OTHERS = {
    "server.port": tuple(PORTS),
    "plugins.dirs": PATHS,
    "plugins.sandbox": (["auto"], ["native"], ["bubblewrap", "native"]),
    "plugins.runtime": ("auto", "podman"),
    "plugins.approval": ["rules", "manual"],
    "environments.ssh_agent": tuple(FLAGS),
    "environments.opencode": ("", *PATHS),
    "projects.roots": PATHS,
}


def under(section, keys):
    return {f"{section}.{name}": values for name, values in keys.items()}


FIXED = OTHERS | under("environments", PERSONAL) | under("sandbox", SANDBOX)
NAMED = under("mcp.docs", SANDBOX) | under("project.app", PERSONAL)
NAMED["plugin.mine.note"] = (*COMMANDS, ["a", "b"])


def random_settings(rng):
    settings = {"project.app.path": "/srv/app"}
    for name, values in (FIXED | NAMED).items():
        if rng.random() < 0.5:
            many = isinstance(values, list)
            count = rng.randint(0, len(values))
            settings[name] = rng.sample(values, count) if many else rng.choice(values)
    return settings


def tree_of(settings):
    tree = {}
    for name, value in settings.items():
        *sections, key = name.split(".")
        place = tree
        for section in sections:
            place = place.setdefault(section, {})
        place[key] = value
    return tree


def shown(user, name, text):
    result = user.odh("config", "show", "--json", "--config", user.write(name, text))
    assert result.returncode == 0, result.stderr + text
    return {key: it["value"] for key, it in json.loads(result.stdout)["settings"].items()}


def test_the_cases_cover_every_key(user):
    assert shown(user, "c.json", "{}").keys() == FIXED.keys()


def test_ini_and_json_agree(user):
    rng, defaults = seeded(), shown(user, "c.json", "{}")
    for _ in range(100):
        settings = random_settings(rng)
        ini = ini_text(rng, settings, one_to_a_line={"setup", "mounts", "note"})
        assert shown(user, "c.json", json_text(rng, tree_of(settings))) == defaults | settings
        assert shown(user, "c.ini", ini) == defaults | settings, ini
