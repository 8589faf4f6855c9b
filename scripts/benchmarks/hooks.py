"""What a command of Claude Code or Codex costs: its hook, and then the command itself."""

import json
import subprocess
from collections.abc import Iterator

from rig import ODH, ROOT, Argv, Figure, Rig

PREFIX = str(ROOT / "build/libexec/odh/claude-prefix")


def hook(rig: Rig, agent: str, file: str) -> str:
    """The hook that setup writes, as a script that is given an event."""
    subprocess.run([ODH, "setup", agent], env=rig.env, check=True, capture_output=True)
    (group,) = json.loads((rig.home / file).read_text())["hooks"]["PreToolUse"]
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_input": {"command": "true"}}
    (rig.home / "event").write_text(json.dumps(event))
    return f"{group['hooks'][0]['command']} < ~/event"


def hooks(rig: Rig) -> Iterator[Figure]:
    workspace = rig.workspace("small")
    rig.env |= {"CLAUDE_CODE_SHELL_PREFIX": PREFIX, "CLAUDE_CODE_SESSION_ID": "s"}
    rig.env["CLAUDE_PROJECT_DIR"] = str(workspace)
    commands: dict[str, Argv] = {
        "Claude Code's hook": [PREFIX, hook(rig, "claude", ".claude/settings.json")],
        "Claude Code's command": [PREFIX, "pwd -P >| /dev/null"],
        "Codex's hook": ["sh", "-c", hook(rig, "codex", ".codex/hooks.json")],
        "Codex's command": [ODH, "hook", "codex", "--", "s", "write", "true"],
        "odh run --scope": [ODH, "run", "--scope", "s", "-c", "true"],
    }
    alone = rig.compare(commands, workspace, 60)
    with rig.server():
        served = rig.compare(commands, workspace, 60)
    for name in commands:
        yield Figure(name, f"with no server {alone[name]:.1f} ms", served[name], unit="ms")
