"""A command on a node, beside Docker's own way over ssh. It needs root, to start the node."""

import subprocess
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from containers import engine_for, project
from rig import ODH, Figure, Rig
from start_up import against


def node(rig: Rig) -> Iterator[Figure]:
    with (
        engine_for(rig, "docker") as (client, _),
        import_module("ssh_node").SshNode("docker", client) as far,
    ):
        # Docker's client would take a greeting for the engine's answer.
        Path(far.shell).write_text('#!/bin/sh\nexec /bin/sh "$@"\n')
        rig.env["PATH"] = f"{far.ssh_files(rig.home)}:{rig.env['PATH']}"
        workspace = project(rig, "away", 200, {"image": far.glibc})
        for words in (["node", "add", "far"], ["up", "--no-agent", "--node", "far"]):
            subprocess.run(
                [ODH, *words], cwd=workspace, env=rig.env, check=True, capture_output=True
            )
        (container,) = far.containers()
        commands = {
            "odh": [ODH, "exec", "--", "true"],
            "docker": [client.program, "-H", "ssh://far", "exec", container, "true"],
        }
        with rig.server():
            times = rig.compare(commands, workspace, 15)
            yield against("node: exec", times, "odh", "docker", 0.1)
        yield against(
            "  with no server", rig.compare(commands, workspace, 7), "odh", "docker", None
        )
