"""A real Kubernetes cluster of one node, as the users of a Docker engine see it."""

import itertools
import json
import shlex
import shutil
import subprocess
from functools import cached_property

from cluster_node import PROGRAMS, ClusterNode
from cluster_settings import ACCOUNT, API_ADDRESS, CLIENT_ADDRESS, NODE, PAUSE, TOKENS, kubeconfig
from engines import Engine
from harness import ROOT
from hosted import GATEWAYS
from images import BUSYBOX, make_archive
from relay import Relay

ROLE = ROOT / "config/kubernetes-role.yaml"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
VOLUMES = "/api/v1/persistentvolumes"
STORAGE_CLASS = "local"
SPARE_VOLUMES = 40
KINDS = {
    "/apis/apps/v1": ["statefulsets", "deployments", "replicasets", "controllerrevisions"],
    "/apis/batch/v1": ["jobs"],
    "/api/v1": ["pods", "persistentvolumeclaims", "secrets", "configmaps", "services"],
}


class Cluster(ClusterNode):
    """Use it in a `with` statement. `client` reaches its API server, and none of its pods."""

    context = "test"
    # Where tests work. The `cluster` fixture makes a new one for each.
    namespace = "default"

    def __init__(self, client: Engine) -> None:
        self.client, self.registry = client, client.registry
        self.numbers = itertools.count(1)
        self.namespaces: list[str] = []
        self.relays: list[Relay] = []
        super().__init__()

    def __enter__(self) -> "Cluster":
        try:
            self.lay_cable()
            self.let_through("127.0.0.1", 5000)
            self.boot()
            pause = '--change=ENTRYPOINT ["/bin/sleep", "inf"]'
            self.client.cli("import", pause, make_archive(BUSYBOX, self.root), PAUSE)
            self.client.cli("push", PAUSE)
            (self.root / "client").mkdir(0o755)
            shutil.copy(PROGRAMS / "kubectl", self.root / "client")
            self.add_storage_class()
            self.add_volumes()
            self.wait(self.takes_pods)
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for relay in self.relays:
            relay.close()
        super().close()

    def lay_cable(self) -> None:
        end = "ip address add {}/24 dev cluster; ip link set cluster up"
        # The kernel is slow to remove the cable of an earlier cluster.
        script = f"""ip link delete cluster 2>/dev/null || true
            ip link add cluster type veth peer name cluster netns {self.pid}; {end}"""
        subprocess.run(self.client.inside(["sh", "-ec", script.format(CLIENT_ADDRESS)]), check=True)
        self.run("sh", "-ec", end.format(API_ADDRESS))

    def let_through(self, address: str, port: int) -> None:
        """Makes that port of the client's loopback appear at an address of the node."""
        self.relays.append(Relay(self.pid, address, port, self.client.keeper.pid))

    def takes_pods(self) -> bool:
        nodes = self.api("GET", "/api/v1/nodes")["items"]
        return any(not node["spec"].get("taints") for node in nodes)

    def add_storage_class(self) -> None:
        default = {"storageclass.kubernetes.io/is-default-class": "true"}
        storage = {
            "metadata": {"name": STORAGE_CLASS, "annotations": default},
            "provisioner": "kubernetes.io/no-provisioner",
            "volumeBindingMode": "WaitForFirstConsumer",
        }
        self.api("POST", "/apis/storage.k8s.io/v1/storageclasses", storage)

    def add_volumes(self) -> None:
        """Tops up the unused ones. Each is like a new disk: empty, root's, subject to fsGroup."""
        used = [it["spec"].get("claimRef") for it in self.api("GET", VOLUMES)["items"]]
        here = {"key": "kubernetes.io/hostname", "operator": "In", "values": [NODE]}
        for _ in range(SPARE_VOLUMES - used.count(None)):
            folder = self.root / f"volumes/volume-{next(self.numbers)}"
            folder.mkdir(0o755, parents=True)
            spec = {
                "capacity": {"storage": "100Gi"},
                "accessModes": ["ReadWriteOnce"],
                "storageClassName": STORAGE_CLASS,
                "local": {"path": str(folder)},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [here]}]}},
            }
            self.api("POST", VOLUMES, {"metadata": {"name": folder.name}, "spec": spec})

    def add_namespace(self) -> str:
        """One in which the account has the shipped Role, and nothing more."""
        name = f"team-{next(self.numbers)}"
        self.api("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        self.namespaces.append(name)
        self.kubectl("create", f"--namespace={name}", "--filename=-", input=ROLE.read_text())
        (role,) = self.api("GET", f"{RBAC}/namespaces/{name}/roles")["items"]
        binding = {
            "metadata": {"name": ACCOUNT},
            "subjects": [{"kind": "User", "name": ACCOUNT}],
            "roleRef": {"kind": "Role", "name": role["metadata"]["name"]},
        }
        self.api("POST", f"{RBAC}/namespaces/{name}/rolebindings", binding)
        default = f"/api/v1/namespaces/{name}/serviceaccounts/default"
        self.wait(lambda: self.request("GET", default)[0] == 200)
        return name

    def introduce(self, user, credential_plugin: bool = False, **contexts: str) -> None:
        """Gives a user of the client kubectl and ~/.kube/config. Do it before they start a server.

        `contexts` are further ones, each with its namespace. The credential plugin adds a line to
        ~/.kube/logins whenever it runs.
        """
        folder = user.home / ".kube"
        credentials: dict = {"token": TOKENS[ACCOUNT]}
        if credential_plugin:
            version = {"apiVersion": "client.authentication.k8s.io/v1"}
            answer = json.dumps(version | {"kind": "ExecCredential", "status": credentials})
            script = f'#!/bin/sh\necho login >>"${{0%/*}}/logins"\necho {shlex.quote(answer)}\n'
            user.write(folder / "log-in", script).chmod(0o755)
            plugin = {"command": str(folder / "log-in"), "interactiveMode": "Never"}
            credentials = {"exec": version | plugin}
        contexts = {self.context: self.namespace} | contexts
        config = kubeconfig(self.root / "cert.pem", credentials, contexts)
        user.write(folder / "config", config).chmod(0o600)
        user.env["PATH"] = f"{self.root}/client:{user.env['PATH']}"

    def publish(self, image: str, registry: str = "") -> str:
        """Puts one of the client's images in a registry, and gives its name there."""
        name = image.removeprefix("localhost/")
        return self.client.publish(image, f"{registry or self.registry}/{name}")

    @cached_property
    def busybox(self) -> str:
        return self.publish(self.client.busybox)

    @cached_property
    def glibc(self) -> str:
        return self.publish(self.client.glibc)

    @cached_property
    def for_opencode(self) -> str:
        return self.publish(self.client.for_opencode)

    @cached_property
    def private_registry(self) -> str:
        """One that wants engines.LOGIN."""
        self.let_through("127.0.0.1", 5001)
        return self.client.private_registry

    def host(self, hosted) -> str:
        """Lets pods reach the model of a hosted.Hosted. Gives the image to describe it with."""
        self.run("ip", "address", "replace", f"{GATEWAYS['docker']}/32", "dev", "lo")
        self.let_through(GATEWAYS["docker"], hosted.model.server_port)
        return self.for_opencode

    def kubectl(self, *args: object, input: str = "") -> str:
        """The output of the administrator's kubectl, which must succeed."""
        options = ["--kubeconfig=admin.json", f"--namespace={self.namespace}"]
        return self.run("kubectl", *options, *args, input=input)

    def items(self, kind: str, namespace: str = "") -> list[dict]:
        group = next((group for group, kinds in KINDS.items() if kind in kinds), "/api/v1")
        return self.api("GET", f"{group}/namespaces/{namespace or self.namespace}/{kind}")["items"]

    def objects(self, namespace: str = "") -> list[str]:
        """KIND/NAME of what was put in the namespace."""
        kinds = itertools.chain(*KINDS.values())
        found = [f"{k}/{it['metadata']['name']}" for k in kinds for it in self.items(k, namespace)]
        return [name for name in found if name != "configmaps/kube-root-ca.crt"]

    def requests(self) -> list[dict]:
        """The audit log's last word on each of the account's requests so far, oldest first."""
        lines = (self.root / "audit.log").read_text().split("\n")[:-1]
        return list({event["auditID"]: event for event in map(json.loads, lines)}.values())

    def reset(self) -> None:
        """Between tests. The namespaces go in the background."""
        self.start_api()
        while self.namespaces:
            name = self.namespaces.pop()
            self.request("DELETE", f"/api/v1/namespaces/{name}")
            self.api("DELETE", f"/api/v1/namespaces/{name}/pods?gracePeriodSeconds=1")
        self.add_volumes()
