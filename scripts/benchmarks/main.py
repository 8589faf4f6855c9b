"""Runs the benchmarks that the arguments name, or the usual ones, and prints their figures."""

import os
import sys
import tempfile
from pathlib import Path

import agents
import clusters
import containers
import dashboard
import gateway
import hooks
import nodes
import reads
import server
import start_up
import variants
import workloads
from rig import ROOT, Figure, Rig

USUAL = [
    start_up.start,
    start_up.wrapper,
    start_up.large,
    agents.opencode,
    hooks.hooks,
    workloads.files,
    workloads.build,
    workloads.npm,
    workloads.proxy,
    server.server,
    server.log,
    dashboard.dashboard,
]
BY_NAME = {
    benchmark.__name__: benchmark
    for benchmark in [
        *USUAL,
        start_up.million,
        reads.reads,
        containers.docker,
        containers.podman,
        variants.variants,
        gateway.gateway,
        nodes.node,
        clusters.kubernetes,
    ]
}


def row(figure: Figure) -> str:
    verdicts = [
        f"{label} {target}: {'met' if figure.reaches(target) else 'MISSED'}"
        for label, target in (("must", figure.must), ("aim", figure.aim))
        if target is not None
    ]
    value = f"{figure.ratio:6.3f}{figure.unit:2}"
    return f"{figure.name:42} {value} {figure.detail:42} {', '.join(verdicts)}"


def main(names: list[str]) -> int:
    if not set(names) <= BY_NAME.keys():
        print(f"Choose among: {' '.join(BY_NAME)}", file=sys.stderr)
        return 2
    missed = False
    for benchmark in [BY_NAME[name] for name in names] or USUAL:
        # Not in the temp folder, which the default policy treats unlike a home folder.
        with tempfile.TemporaryDirectory(prefix="bench-", dir=ROOT / "build") as home:
            for figure in benchmark(Rig(Path(home))):
                print(row(figure), flush=True)
                missed |= not figure.reaches(figure.must)
            os.chdir(ROOT)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
