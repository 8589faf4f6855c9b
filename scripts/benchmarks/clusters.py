"""Thirty environments on a real cluster. It needs root, to start that."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from containers import project
from rig import ODH, ROOT, Figure, Rig
from server import Client, launched
from start_up import against

ENVIRONMENTS = 30
# Longer than any of the server's own timers.
IDLE_SECONDS = 25


def introduce(rig: Rig, cluster: Any) -> None:
    settings = import_module("cluster_settings")
    token = {"token": settings.TOKENS[settings.ACCOUNT]}
    contexts = {cluster.context: cluster.namespace}
    for name, text in {
        ".kube/config": settings.kubeconfig(cluster.root / "cert.pem", token, contexts),
        ".config/opendevhub/odh.json": json.dumps({"plugins": {"runtime": "kubernetes"}}),
    }.items():
        (rig.home / name).parent.mkdir(parents=True)
        (rig.home / name).write_text(text)
    rig.env["PATH"] = f"{cluster.root}/client:{rig.env['PATH']}"


def start_all(rig: Rig, image: str) -> list[Path]:
    def up(workspace: Path) -> None:
        done = subprocess.run([ODH, "up"], cwd=workspace, env=rig.env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    workspaces = [project(rig, f"pod{n}", 25, {"image": image}) for n in range(ENVIRONMENTS)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(up, workspaces))
    return workspaces


def following(cluster: Any, client: Client) -> Iterator[Figure]:
    """With a page open, and the list read again and again."""
    with client.open("/api/events"):
        with client.open("/api/environments") as reply:
            states = [it["state"] for it in json.load(reply)["environments"]]
        assert states == ["running"] * ENVIRONMENTS, states
        time.sleep(5)
        before = len(cluster.requests())
        listing = client.time("/api/environments")
        time.sleep(IDLE_SECONDS)
        requests = cluster.requests()
        watches = sum(it["verb"] == "watch" and it["stage"] == "ResponseStarted" for it in requests)
        yield Figure("  open watches", "", watches, 1, unit="")
        yield Figure(f"  requests in {IDLE_SECONDS} s", "", len(requests) - before, 0, unit="")
        yield Figure("  listing them", "", listing, 100, unit="ms")
        yield Figure("  resident", "", client.resident_mb(), 60, unit="MB")


def kubernetes(rig: Rig) -> Iterator[Figure]:
    sys.path.append(str(ROOT / "tests/e2e"))
    with (
        import_module("engines").Engine("docker") as engine,
        import_module("cluster").Cluster(engine) as cluster,
        engine.entered(),
    ):
        cluster.namespace = cluster.add_namespace()
        introduce(rig, cluster)
        workspace = start_all(rig, cluster.glibc)[0]
        pod = cluster.items("pods")[0]["metadata"]["name"]
        # The shipped Role is too narrow for kubectl's quickest form.
        admin = [f"--kubeconfig={cluster.root}/admin.json", f"--namespace={cluster.namespace}"]
        commands = {
            "odh": [ODH, "exec", "--", "true"],
            "kubectl": ["kubectl", *admin, "exec", pod, "--container=main", "--", "true"],
        }
        with launched(rig) as client:
            time.sleep(10)
            times = rig.compare(commands, workspace, 15)
            yield against(f"{ENVIRONMENTS} pods: exec", times, "odh", "kubectl", 0.5)
            yield from following(cluster, client)
        times = rig.compare(commands, workspace, 7)
        yield against("  exec with no server", times, "odh", "kubectl", None)
