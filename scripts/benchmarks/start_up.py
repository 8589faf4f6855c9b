"""What a sandbox adds to one command."""

import json
from collections.abc import Iterator
from pathlib import Path

from rig import ODH, PEERS, Argv, Figure, Rig, confined, make_files

TRUE = ["sh", "-c", "true"]
BWRAP = "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all --die-with-parent".split() + TRUE
PATTERNS = [
    "**/*.secret", "**/*.pem", "**/*.key", "**/*.p12", "**/*.pfx", "**/*.tfstate", "**/*.tfvars",
    "**/id_rsa*", "**/credentials.json", "**/secrets/", "**/*.kdbx", "config/*.local.yml",
    "**/.htpasswd", "**/service-account*.json", "**/*.[jk]ks",
]  # fmt: skip


def codex() -> Argv:
    """Its own program, without the Node wrapper, which would only flatter odh."""
    program = next(PEERS.glob("@openai/codex-linux-*/vendor/*/*/codex"))
    return [str(program), "sandbox", "-c", 'sandbox_mode="workspace-write"', "--", *TRUE]


def srt(rig: Rig, patterns: list[str]) -> Argv:
    settings = rig.home / "srt.json"
    files = {
        "denyRead": [each.rstrip("/") for each in patterns],
        "allowWrite": ["."],
        "denyWrite": [],
    }
    network: dict[str, list[str]] = {"allowedDomains": [], "deniedDomains": []}
    settings.write_text(json.dumps({"network": network, "filesystem": files}))
    return [str(PEERS / ".bin/srt"), "-s", str(settings), "-c", "true"]


def against(name: str, times: dict[str, float], ours: str, peer: str, must: float | None) -> Figure:
    detail = f"{times[ours]:.2f} ms; {peer} {times[peer]:.2f} ms"
    return Figure(name, detail, times[ours] / times[peer], must)


def start(rig: Rig) -> Iterator[Figure]:
    workspace = rig.workspace("small")
    make_files(workspace, 200)
    rig.shell("echo KEY=1 > .env", workspace)
    through_bwrap = [ODH, "run", "--backend", "bubblewrap", "--", *TRUE]
    with rig.server():
        commands = {"none": TRUE, "odh": confined(TRUE), "bare bubblewrap": BWRAP}
        times = rig.compare(commands | {"backend": through_bwrap}, workspace, 300)
        peers = {"odh": confined(TRUE), "codex": codex(), "srt": srt(rig, PATTERNS[:1])}
        slow = rig.compare(peers, workspace, 15)
    yield against("start, with a server", times, "odh", "bare bubblewrap", 1.0)
    ours, theirs = (times[name] - times["none"] for name in ("odh", "bare bubblewrap"))
    yield Figure("  overhead alone", f"{ours:.2f} ms; {theirs:.2f} ms", ours / theirs, aim=0.5)
    yield against("  beside codex", slow, "odh", "codex", 0.5)
    yield against("  beside srt", slow, "odh", "srt", 0.5)
    yield against("  on the bubblewrap backend", times, "backend", "bare bubblewrap", None)
    alone = rig.compare({"odh": confined(TRUE), "codex": codex()}, workspace, 60)
    yield against("start, with no server", alone, "odh", "codex", 0.5)


IDLE_FENCE = """#!/bin/sh
case $1 in
  --version) echo "fence - a stand-in that confines nothing" ;;
  --linux-features) echo "Network namespace ok" ;;
  *) eval "$4" ;;
esac
"""


def wrapper(rig: Rig) -> Iterator[Figure]:
    """With a backend that does nothing, since a real one's noise is larger than odh's share."""
    workspace = rig.workspace("small")
    make_files(workspace, 200)
    rig.shell("echo KEY=1 > .env", workspace)
    fence = rig.home / "fence"
    fence.write_text(IDLE_FENCE)
    fence.chmod(0o755)
    rig.env["PATH"] += f":{rig.home}"
    commands = {
        "odh": [ODH, "run", "--backend", "fence", "--", *TRUE],
        "alone": [str(fence), "-s", "unused", "-c", "exec sh -c true"],
    }
    with rig.server():
        times = rig.compare(commands, workspace, 300)
    detail = f"{times['odh']:.2f} ms; alone {times['alone']:.2f} ms"
    added = times["odh"] - times["alone"]
    yield Figure("added to an external backend", detail, added, must=5, unit="ms")


def plant_matches(workspace: Path) -> None:
    for number, name in enumerate(["a.secret", "b.pem", "c.key", "id_rsa", "credentials.json"] * 3):
        (workspace / f"p0/m{number}/d3" / name).write_text("secret")


def in_large_tree(rig: Rig, count: int, with_srt: bool) -> Iterator[Figure]:
    workspace = rig.workspace(f"files-{count}")
    make_files(workspace, count)
    plant_matches(workspace)
    rig.policy(deny_workspace_patterns=PATTERNS)
    rig.shell("sync", workspace)
    with rig.server():
        times = rig.compare({"odh": confined(TRUE), "bare bubblewrap": BWRAP}, workspace, 300)
        yield against(f"start, {count:,} files, 15 patterns", times, "odh", "bare bubblewrap", 1.2)
        if with_srt:
            slow = rig.compare({"odh": confined(TRUE), "srt": srt(rig, PATTERNS)}, workspace, 3)
            yield against("  beside srt", slow, "odh", "srt", 0.5)
    alone = rig.compare({"odh": confined(TRUE), "codex": codex()}, workspace, 5)
    yield against("  with no server (codex has no patterns)", alone, "odh", "codex", None)


def large(rig: Rig) -> Iterator[Figure]:
    return in_large_tree(rig, 100_000, True)


def million(rig: Rig) -> Iterator[Figure]:
    return in_large_tree(rig, 1_000_000, False)
