#!/usr/bin/python3
"""Plays nono or fence, by the name it is called by. It confines nothing.

It refuses what the real program would refuse, and also what that would silently ignore or misread.
Each run is added to `calls` beside it. Marker files there make it misbehave.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

HERE, NAME = Path(sys.argv[0]).parent, Path(sys.argv[0]).name
FENCE_KEYS = {
    "network": "allowedDomains deniedDomains allowLocalOutbound defaultAction upstreamProxy",
    "filesystem": "defaultDenyRead allowRead allowWrite denyRead denyWrite",
    "command": "deny useDefaults",
}
NONO_KEYS = {
    "meta": "name",
    "workdir": "access",
    "linux": "af_unix_mediation",
    "security": "signal_mode ipc_mode",
    "filesystem": "allow read allow_file read_file",
    "network": "block allow_domain deny_domain upstream_proxy",
}
NONO_DENIES = [".ssh", ".aws", ".npmrc", ".bashrc", ".nono"]


def require(holds, problem):
    if not holds:
        sys.exit(f"Error: {problem}")


def load(path, known):
    require(os.path.isabs(path) and os.path.isfile(path), f"no settings at {path}")
    settings = json.loads(Path(path).read_text())
    for section, members in settings.items():
        require(set(members) <= set(known.get(section, "").split()), f"unknown key in {section}")
    for paths in settings.get("filesystem", {}).values():
        for each in paths if isinstance(paths, list) else []:
            require(os.path.isabs(each) and not set(each) & set("*?["), f"bad path {each}")
    return settings


def fence(args):
    if args == ["--version"]:
        print("fence - lightweight sandbox\n  Version: 0.1.66\n  Built: never\n  Commit: none")
        sys.exit()
    if args == ["--linux-features"]:
        print("Network namespace ", "unavailable" if (HERE / "no-netns").exists() else "ok")
        sys.exit()
    require(len(args) == 4 and args[::2] == ["-s", "-c"] and args[3], f"bad arguments {args}")
    settings = load(args[1], FENCE_KEYS)
    network = settings.get("network", {})
    for host in network.get("allowedDomains", []) + network.get("deniedDomains", []):
        require(":" not in host, f"invalid domain {host}")
    if network.get("defaultAction") == "proxy":
        require(re.fullmatch(r"http://[^/]+:\d+", network["upstreamProxy"]), "bad upstreamProxy")
    return settings, ["bash", "-c", args[3]]


def nono(args):
    if args == ["--version"]:
        print("nono 0.74.0")
        sys.exit()
    require(args[0] == "run" and "--" in args, f"bad arguments {args}")
    split = args.index("--")
    flags = [each for each in args[1:split] if each not in ("--no-diagnostics", "--no-audit")]
    require(len(flags) == 3 and flags[:2] == ["-s", "-p"], f"bad flags {flags}")
    command = args[split:][1:]
    if flags[2] == "opencode":
        require("NONO_NO_MIGRATE" not in os.environ, "the pack is not installed")
        return {}, command
    require(flags[2].endswith(".json"), f"no pack {flags[2]}")
    settings = load(flags[2], NONO_KEYS)
    require(settings["workdir"]["access"] == "none", "it needs a prompt in silent mode")
    network = settings["network"]
    require(network == {"block": True} or network["allow_domain"], "the network would be open")
    require("block" not in network or len(network) == 1, "block excludes other network settings")
    require(re.fullmatch(r"[^/]+:\d+", network.get("upstream_proxy", "a:1")), "bad upstream_proxy")
    for key, paths in settings["filesystem"].items():
        for each in paths:
            require(os.path.isdir(each) != key.endswith("_file"), f"{each} is not for {key}")
            for denied in NONO_DENIES:
                overlaps = (Path.home() / denied).is_relative_to(each)
                require(not overlaps, f"Landlock deny-overlap at {each}")
    if "upstream_proxy" in network:
        os.environ["http_proxy"] = "http://nono:token@" + network["upstream_proxy"]
    return settings, command


settings, command = {"fence": fence, "nono": nono}[NAME](sys.argv[1:])
require(not (HERE / "broken").exists(), "the stand-in is broken")
with open(HERE / "calls", "a") as calls:
    print(json.dumps({"argv": sys.argv[1:], "settings": settings}), file=calls)
if (HERE / "noisy").exists():
    print("a banner", flush=True)
    print("a warning", file=sys.stderr)
status = subprocess.call(command)
sys.exit(128 - status if status < 0 else status)
