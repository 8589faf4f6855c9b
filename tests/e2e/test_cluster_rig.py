"""The test cluster itself, tried with kubectl as the account that has only the shipped Role."""

import json

from cluster import ROLE
from cluster_keeper import SYSCTLS
from harness import ROOT
from hosted import GATEWAYS, Hosted
from manual import examples

CLAIM = {
    "apiVersion": "v1",
    "kind": "PersistentVolumeClaim",
    "metadata": {"name": "files"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}


def stateful_set(image):
    container = {
        "name": "main",
        "image": image,
        "command": ["sleep", "inf"],
        "volumeMounts": [{"name": "files", "mountPath": "/files"}],
    }
    spec = {
        "containers": [container],
        "volumes": [{"name": "files", "persistentVolumeClaim": {"claimName": "files"}}],
        "securityContext": {"runAsUser": 1000, "fsGroup": 1000},
        "terminationGracePeriodSeconds": 1,
    }
    labels = {"app": "one"}
    template = {"metadata": {"labels": labels}, "spec": spec}
    return {
        "apiVersion": "apps/v1",
        "kind": "StatefulSet",
        "metadata": {"name": "one"},
        "spec": {"selector": {"matchLabels": labels}, "template": template},
    }


def kubectl(user, *args, **options):
    result = user.call(["kubectl", *args], **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_pod_runs_from_the_registry_and_outlasts_the_api_server(cluster, cluster_user):
    user, earlier = cluster_user, len(cluster.requests())
    both = {"apiVersion": "v1", "kind": "List", "items": [CLAIM, stateful_set(cluster.busybox)]}
    kubectl(user, "create", "--validate=false", "-f", "-", input=json.dumps(both))
    cluster.wait(lambda: cluster.items("statefulsets")[0]["status"].get("readyReplicas"))
    assert {"pods/one-0", "persistentvolumeclaims/files"} < set(cluster.objects())
    assert cluster.items("persistentvolumeclaims")[0]["status"]["phase"] == "Bound"
    (status,) = cluster.items("pods")[0]["status"]["containerStatuses"]
    assert status["imageID"].startswith(f"{cluster.registry}/busybox@sha256:")

    inside = ["exec", "-i", "statefulset/one", "--", "sh", "-c"]
    assert user.call(["kubectl", *inside, "cat >/files/a; exit 7"], input="kept").returncode == 7
    with Hosted(user) as hosted:
        cluster.host(hosted)
        ask = f"nc {GATEWAYS['docker']} {hosted.model.server_port}"
        assert " 501 " in kubectl(user, *inside, ask, input="BREW / HTTP/1.0\r\n\r\n")

    cluster.stop_api()
    assert "refused" in user.call(["kubectl", "get", "pods"]).stderr
    cluster.start_api()
    assert kubectl(user, *inside, "cat /files/a") == "kept"
    requests = [it.get("objectRef", {}).get("subresource") for it in cluster.requests()[earlier:]]
    assert requests.count("exec") == 3


def test_the_account_is_confined_and_may_log_in_through_a_plugin(cluster, docker_user):
    cluster.introduce(docker_user, credential_plugin=True, foreign="default")
    assert json.loads(kubectl(docker_user, "get", "pods", "-o", "json"))["items"] == []
    assert "login" in (docker_user.home / ".kube/logins").read_text()
    for args in (["get", "nodes"], ["--context=foreign", "get", "pods"]):
        assert "Forbidden" in docker_user.call(["kubectl", *args]).stderr


def test_the_node_has_neither_the_users_files_nor_the_machines_sysctls(cluster, user):
    paths = [cluster.root / "cert.pem", user.write("secret"), ROOT / "README.md"]
    seen = cluster.run("sh", "-c", 'for p; do [ ! -e "$p" ] || echo "$p"; done', "sh", *paths)
    assert seen == str(paths[0])
    for folder in SYSCTLS:
        assert cluster.run("findmnt", "-no", "OPTIONS", folder).startswith("ro,")


def test_the_manuals_commands_give_an_account_the_role(cluster):
    name = cluster.add_namespace()
    cluster.kubectl("delete", f"--namespace={name}", "roles,rolebindings", "--all")
    script = examples("docs/kubernetes.md")[0].replace("agents", name)
    role = "mkdir -p config; cat >config/kubernetes-role.yaml; export KUBECONFIG=admin.json\n"
    cluster.run("sh", "-ec", role + script, input=ROLE.read_text())
    ask = f"kubectl --kubeconfig=admin.json -n {name} auth can-i create sts --as=alice || :"
    cluster.wait(lambda: "yes" in cluster.run("sh", "-c", ask))
