"""The test cluster leaves nothing on the machine, even when the tests are killed."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from cluster_keeper import cgroups
from cluster_node import require_programs
from harness import wait_until

# Starts a container on the node, as a kubelet would, and waits to be killed.
TESTS = """
import sys
from cluster_node import ClusterNode, write_settings
from images import BUSYBOX, make_archive
node = ClusterNode()
write_settings(node.root)
node.start("containerd")
top = make_archive(BUSYBOX, node.root).with_suffix("")
node.wait((node.root / "containerd.sock").exists)
ctr = "ctr --address=containerd.sock --namespace=k8s.io run --detach --null-io --rootfs"
node.run(*ctr.split(), top, "left-running", "/bin/sleep", "inf")
print(node.pid, node.root, flush=True)
sys.stdin.read()
"""


def processes_in(namespace):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.readlink(process / "ns/user") == namespace:
                found.append((process / "comm").read_text().strip())
    return found


def container_cgroups():
    return [folder for folder in cgroups() if folder.name == "left-running"]


def test_killed_tests_leave_no_process_folder_or_cgroup():
    require_programs()
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    argv = [sys.executable, "-B", "-c", TESTS]
    with subprocess.Popen(argv, cwd=Path(__file__).parent, **pipes) as tests:
        pid, root = tests.stdout.readline().rstrip().split(" ", 1)
        namespace = os.readlink(f"/proc/{pid}/ns/user")
        assert {"containerd", "sleep"} <= set(processes_in(namespace)) and container_cgroups()
        tests.kill()
    wait_until(lambda: not (Path(root).exists() or container_cgroups() or processes_in(namespace)))
