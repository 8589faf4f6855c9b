"""The files and command lines of the test cluster's daemons, which run in its folder."""

import json
import subprocess
from pathlib import Path

from cluster_keeper import NODE_ADDRESS
from harness import need

NODE = "the-node"
# The two ends of the cable.
CLIENT_ADDRESS, API_ADDRESS = "10.214.0.1", "10.214.0.2"
SERVER = f"https://{API_ADDRESS}:6443"
ACCOUNT = "tester"
TOKENS = {"admin": "token-of-the-admin-7301", ACCOUNT: "token-of-the-tester-4417"}
CNI_PLUGINS = "/usr/lib/cni"
PAUSE = "localhost:5000/pause:1"

COMMANDS = {
    "etcd": """--data-dir=etcd --unsafe-no-fsync --listen-client-urls=http://127.0.0.1:2379
        --advertise-client-urls=http://127.0.0.1:2379 --listen-peer-urls=http://127.0.0.1:2380""",
    "containerd": "--config=containerd.toml",
    "kube-apiserver": f"""--etcd-servers=http://127.0.0.1:2379 --bind-address={API_ADDRESS}
        --advertise-address={API_ADDRESS} --tls-cert-file=cert.pem --tls-private-key-file=key.pem
        --token-auth-file=tokens.csv --authorization-mode=RBAC --allow-privileged
        --service-account-key-file=cert.pem --service-account-signing-key-file=key.pem
        --service-account-issuer={SERVER} --service-cluster-ip-range=10.96.0.0/24
        --kubelet-client-certificate=cert.pem --kubelet-client-key=key.pem
        --kubelet-preferred-address-types=InternalIP
        --audit-policy-file=audit.json --audit-log-path=audit.log""",
    "kube-controller-manager": """--kubeconfig=admin.json --secure-port=0 --leader-elect=false
        --root-ca-file=cert.pem --service-account-private-key-file=key.pem --kube-api-qps=200
        --flex-volume-plugin-dir=volume-plugins""",
    "kube-scheduler": "--kubeconfig=admin.json --secure-port=0 --leader-elect=false",
    "kubelet": f"""--kubeconfig=admin.json --config=kubelet.json --node-ip={NODE_ADDRESS}
        --hostname-override={NODE}""",
}


def kubeconfig(certificate: Path, credentials: dict, contexts: dict[str, str]) -> str:
    """`contexts` gives the namespace of each. The first is the current one."""
    cluster = {"server": SERVER, "certificate-authority": str(certificate)}
    return json.dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "me", "user": credentials}],
            "contexts": [
                {"name": name, "context": {"cluster": "test", "user": "me", "namespace": namespace}}
                for name, namespace in contexts.items()
            ],
            "current-context": next(iter(contexts)),
        }
    )


def containerd(root: Path) -> str:
    return f"""version = 2
root = "{root}/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[grpc]
address = "{root}/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{PAUSE}"
restrict_oom_score_adj = true
disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "{CNI_PLUGINS}"
conf_dir = "{root}/cni"
"""


def kubelet(root: Path) -> dict:
    return {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "featureGates": {"KubeletInUserNamespace": True},
        "containerRuntimeEndpoint": f"unix://{root}/containerd.sock",
        "address": NODE_ADDRESS,
        "authentication": {"x509": {"clientCAFile": f"{root}/cert.pem"}},
        "authorization": {"mode": "AlwaysAllow"},
        "cgroupDriver": "cgroupfs",
        "cgroupsPerQOS": False,
        "enforceNodeAllocatable": [],
        "failSwapOn": False,
        "oomScoreAdj": 0,
        "maxOpenFiles": 20000,
        "makeIPTablesUtilChains": False,
        "resolvConf": "",
        "volumePluginDir": f"{root}/volume-plugins",
        "imageGCHighThresholdPercent": 100,
        "evictionHard": {"memory.available": "100Mi"},
        "registryPullQPS": 0,
    }


def write_settings(root: Path) -> None:
    names = f"subjectAltName=IP:{API_ADDRESS},IP:{NODE_ADDRESS}"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=cluster -keyout key.pem -out cert.pem"
    argv = [need("openssl"), *request.split(), "-addext", names]
    subprocess.run(argv, cwd=root, check=True, capture_output=True)
    addresses = {"type": "host-local", "subnet": "10.244.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}
    bridge = {"type": "bridge", "bridge": "pods", "isGateway": True, "ipam": addresses}
    audit = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy"}
    files = {
        "tokens.csv": f"{TOKENS['admin']},admin,1,system:masters\n{TOKENS[ACCOUNT]},{ACCOUNT},2\n",
        "admin.json": kubeconfig(root / "cert.pem", {"token": TOKENS["admin"]}, {"admin": ""}),
        "audit.json": json.dumps(audit | {"rules": [{"level": "Metadata", "users": [ACCOUNT]}]}),
        "containerd.toml": containerd(root),
        "kubelet.json": json.dumps(kubelet(root)),
        "cni/pods.conflist": json.dumps(
            {"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]}
        ),
    }
    (root / "cni").mkdir()
    for name, text in files.items():
        (root / name).write_text(text)
        (root / name).chmod(0o600)
    (root / "cert.pem").chmod(0o644)
