"""A fingerprint ignores spelling and order, and never a change of meaning.

A meaning is a set of atoms, each of which asks for one thing. The tests spell random meanings, and
their neighbours that differ by one atom. Meanings and fingerprints must pair off one to one.
"""

import json

from seeds import seeded, shuffled
from spellings import any_case, json_text


def check_one_to_one(user, path, atoms, spell):
    """`atoms` are tuples of alternatives, of which a meaning has at most one."""
    rng, by_meaning, by_fingerprint = seeded(), {}, {}
    for _ in range(4):
        chosen = [rng.choice([None, *it]) for it in atoms]
        for at, alternatives in enumerate(atoms):
            chosen[at] = rng.choice([it for it in (None, *alternatives) if it != chosen[at]])
            meaning = tuple(filter(None, chosen))
            for _ in range(2):
                text = json_text(rng, spell(rng, shuffled(rng, meaning)))
                user.write(path, text)
                result = user.odh("review", "--json")
                assert result.returncode in (0, 3), result.stderr + text
                found = json.loads(result.stdout)["fingerprint"]
                first = by_meaning.setdefault(meaning, (found, text))
                assert first[0] == found, f"these mean the same:\n{first[1]}\n{text}"
                first = by_fingerprint.setdefault(found, (meaning, text))
                assert first[0] == meaning, f"these differ:\n{first[1]}\n{text}"


def of(key, *values):
    return tuple((key, value) for value in values)


SANDBOX = [
    of("domains", "a.test", "a.test:443", "*.a.test"),
    of("domains", "b.test", "[2001:db8::1]:80"),
    of("allow_read", "/srv/a", "/srv/A", "/srv/a/b"),
    of("allow_write", "/srv/a", "~/data"),
    of("allow_unix_sockets", "/srv/a"),
    of("deny_read", "!/srv/a"),
    of("deny_workspace_patterns", "!.env", "!.env*"),
    of("env_whitelist", "SOME_KEY", "SOME_*", "some_key"),
    of("host_ports", 80, 8080),
    of("host_ports", 443),
    of("expose_ports", 80),
    of("accept_unenforced", "limits", "*"),
    of("upstream_bypass", "a.test"),
    of("upstream_proxy", "http://a.test:1", "http://a.test:2", "http://b.test:1"),
    of("enabled", False),
    of("unlisted_domains", "ask"),
    of("on_failure", "run"),
]


def spell_sandbox(rng, meaning):
    settings = {"deny_binaries": rng.sample(["aws", "gh"], rng.randint(0, 2))}
    for key, value in meaning:
        if key.startswith("allow_") or key == "deny_read":
            value = value.replace("/", rng.choice(["/", "//", "/./"])) + rng.choice(["", "/"])
        elif key.endswith("_ports"):
            value = rng.choice([value, float(value)])
        elif key not in ("enabled", "env_whitelist", "deny_workspace_patterns"):
            value = any_case(rng, value)
        if key in ("enabled", "unlisted_domains", "on_failure", "upstream_proxy"):
            settings[key] = value
        else:
            settings.setdefault(key, []).extend([value] * rng.randint(1, 2))
    return {"sandbox": settings}


def test_a_projects_sandbox_settings(user):
    check_one_to_one(user, ".odh.json", SANDBOX, spell_sandbox)


WRITABLE = "type=bind,source=/srv,target=/both"
READ_ONLY = WRITABLE + ",readonly"

# A tuple is a run of items whose order counts.
CONTAINER = [
    of("privileged", True),
    of("capAdd", "SYS_PTRACE", "SYS_ADMIN"),
    of("capAdd", "NET_RAW"),
    of("securityOpt", "label=disable", "apparmor=unconfined"),
    of("securityOpt", ("seccomp=builtin", "seccomp=unconfined"))
    + of("securityOpt", ("seccomp=unconfined", "seccomp=builtin")),
    of("mounts", "bind /srv/a /a", "bind /srv/b /a", "bind /srv/a /A"),
    of("mounts", "volume one /v", "volume two /v"),
    of("mounts", (WRITABLE,), (READ_ONLY,), (WRITABLE, READ_ONLY), (READ_ONLY, WRITABLE)),
    of("appPort", 3000, "3000", 3001),
    of("runArgs", "--network=host", "--network=none"),
    of("runArgs", "--device=/dev/fuse"),
    of("runArgs", "--read-only"),
    of("initializeCommand", "true", "true a", "true 'a'"),
    of("containerEnv", "${localEnv:A}", "${localEnv:B}"),
]


def items_for(rng, key, value):
    if isinstance(value, tuple):
        return list(value)
    if key == "capAdd":
        return [any_case(rng, rng.choice(["", "CAP_"]) + value)]
    if key == "securityOpt":
        return [value.replace("=", rng.choice("=:"))]
    if key == "mounts":
        kind, source, target = value.split()
        fields = {"source": source, "target": target, "type": kind}
        return [rng.choice([fields, ",".join(f"{name}={it}" for name, it in fields.items())])]
    return value.split("=") if key == "runArgs" and rng.random() < 0.5 else [value]


def spell_container(rng, meaning):
    settings = {"image": rng.choice(["base", "other:1"]), "name": str(rng.random())}
    settings |= rng.choice([{}, {"privileged": False, "capAdd": [], "postStartCommand": "make"}])
    for key, value in meaning:
        if key in ("privileged", "initializeCommand"):
            settings[key] = value
        elif key == "containerEnv":
            settings[key] = {rng.choice("XY"): value.replace("localEnv", rng.choice(ENV_WORDS))}
        else:
            settings.setdefault(key, []).extend(items_for(rng, key, value))
    return settings


ENV_WORDS = ["localEnv", "env"]


def test_container_settings(user):
    check_one_to_one(user, ".devcontainer.json", CONTAINER, spell_container)
