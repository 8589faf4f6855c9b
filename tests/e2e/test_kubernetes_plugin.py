"""The kubernetes runtime by itself, on a real cluster, as the account that has only the Role."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from environments import Api, describe, ok
from harness import wait_until
from runtime_driver import WAITING, Driver, bind
from test_runtime_conformance import built_in, suite
from worktrees import Repository


class Kube(Driver):
    def __init__(self, user, cluster, **settings):
        super().__init__(user)
        self.cluster, self.settings = cluster, settings

    def start(self, function, **request):
        return super().start(function, runtime="kubernetes", settings=self.settings, **request)

    def workload(self, name="one", **settings):
        usual = {"image": self.cluster.busybox, "entrypoint": WAITING, "user": "root"}
        return {"name": name} | usual | settings

    def refusal(self, name="one", **settings):
        return self.error("create", **self.workload(name, **settings))


@pytest.fixture
def kube(cluster, cluster_user):
    return Kube(cluster_user, cluster)


def proxies_of(cluster):
    """The ids of the kubectl proxies for the test's namespace."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            words = (folder / "cmdline").read_text().split("\0")
        except OSError:
            continue
        if words[0] == f"{cluster.root}/client/kubectl" and f"/{cluster.namespace}/" in words[-2]:
            found.append(int(folder.name))
    return found


def test_it_passes_the_conformance_suite_and_leaves_nothing(cluster, docker_user):
    cluster.introduce(docker_user, credential_plugin=True)
    ran, failed = suite(docker_user, built_in(docker_user, "kubernetes"), cluster.busybox)
    assert not failed, json.dumps(failed, indent=1)
    assert {"image", "missing-source", "fields", "settings", "exec", "restart", "remove"} <= ran
    assert (docker_user.home / ".kube/logins").exists()
    wait_until(lambda: cluster.objects() == [] and proxies_of(cluster) == [], pause=0.1)


def test_users_volumes_and_copies_are_as_on_an_engine(kube, cluster):
    user = kube.user
    user.write(user.home / "tools/big", "x" * (11 << 20))
    user.write("Dockerfile", f"FROM {user.engine.busybox}\nUSER dev\nRUN echo old >~/note\n")
    user.engine.cli("build", "--tag=localhost/as-dev:1", user.workspace)
    settings = {
        "image": cluster.publish("localhost/as-dev:1"),
        "user": "",
        "env": {"WORD": "hush-1"},
        "entrypoint": ["env", "KEPT=$(WORD) $$", *WAITING],
        "mounts": [
            {"type": "volume", "source": "home", "target": "/home/dev"},
            {"type": "copy", "source": str(user.home / "tools"), "target": "/tools"},
        ],
    }
    kube.create(**settings)
    assert "Sending big (11 MB)" in kube.progress
    script = """echo $(id -un) $HOME $WORD $(stat -c %U /proc/1) $(cat ~/note) $(wc -c </tools/big)
        echo new >~/note"""
    assert kube.shell(script) == f"dev /home/dev hush-1 dev old {11 << 20}\n"
    assert "KEPT=$(WORD) $$" in kube.shell("cat /proc/1/environ").split("\0")
    mounted = kube.shell("cat /proc/mounts")
    assert "/tools" in mounted and "secrets" not in mounted and ".odh-claim" not in mounted
    assert kube.shell("echo $(id -u) $HOME", user="root") == "0 /root\n"
    nobody = kube.start("exec", name="one", user="nobody", argv=["true"])
    assert "the image has no user nobody" in nobody.communicate()[1]
    assert "hush-1" not in json.dumps(cluster.items("pods") + cluster.items("statefulsets"))

    kube("remove", name="one")
    kube.create(**settings)
    assert "Sending" not in kube.progress
    assert kube.shell("cat ~/note; wc -c </tools/big") == f"new\n{11 << 20}\n"


def test_a_create_that_was_killed_is_not_waited_for(kube, cluster):
    big = kube.user.write(kube.user.home / "tools/big")
    os.truncate(big, 1 << 30)
    copy = {"type": "copy", "source": str(big.parent), "target": "/tools"}
    creating = kube.start("create", **kube.workload(mounts=[copy]))
    assert any("Sending big" in line for line in creating.stderr)
    creating.kill()
    creating.wait()
    assert kube("inspect", name="one")["state"] == "starting"
    assert "odh rebuild" in Kube(kube.user, cluster, start_timeout=1).error("start", name="one")
    os.truncate(big, 3)
    kube("remove", name="one")
    kube.create(mounts=[copy])
    assert kube.shell("ls /tools; wc -c </tools/big") == "big\n3\n"


def test_run_as_suits_a_restricted_namespace(kube, cluster):
    label = "pod-security.kubernetes.io/enforce=restricted"
    cluster.kubectl("label", "namespace", cluster.namespace, label)
    kube.settings["start_timeout"] = 2
    assert "violates PodSecurity" in kube.refusal()
    kube.settings = {"run_as": 1000}
    kube.create(mounts=[{"type": "own", "source": "work", "target": "/work"}])
    assert kube.shell("touch /work/a; id -u", user="0") == "1000\n"


def test_what_keeps_a_pod_from_running_is_told_in_the_clusters_words(kube, cluster):
    impatient = Kube(kube.user, cluster, start_timeout=3)
    cases = {
        "Insufficient cpu": (impatient, {"requirements": {"cpus": 4000}}),
        "status 3: no luck": (kube, {"entrypoint": ["sh", "-c", "echo no luck; exit 3"]}),
        "the image has no user ghost": (kube, {"user": "ghost"}),
    }

    def outcome(number, driver, settings):
        process = driver.start("create", **driver.workload(f"case-{number}", **settings))
        said = process.communicate(timeout=120)[1]
        if process.returncode != 0:
            return said
        # The cluster saw it in the moment for which it ran.
        inspect = partial(driver, "inspect", name=f"case-{number}")
        return wait_until(lambda: "exited with" in (now := str(inspect())) and now, 120, 0.2)

    with ThreadPoolExecutor() as pool:
        said = list(pool.map(lambda it: outcome(it[0], *it[1]), enumerate(cases.values())))
    for reason, text in zip(cases, said):
        assert reason in text
    assert "bind mount" in kube.refusal(mounts=[bind("/etc", "/host")])


def test_an_evicted_pod_says_so_and_comes_back_with_its_files(kube, cluster):
    lingering = "trap 'until rm /work/go; do sleep 0.1; done; exit' TERM; sleep 600 & wait"
    own = {"type": "own", "source": "work", "target": "/work"}
    made = kube.create(entrypoint=["sh", "-c", lingering], mounts=[own])
    kube.shell("echo kept >/work/file")
    name = cluster.items("pods")[0]["metadata"]["name"]
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
    cluster.api("POST", f"/api/v1/namespaces/{cluster.namespace}/pods/{name}/eviction", eviction)
    leaving = kube("inspect", name="one")
    assert leaving["state"] == "starting" and "Eviction" in leaving["detail"]
    kube.start("exec", name="one", argv=["touch", "/work/go"]).communicate()
    assert kube("start", name="one") == made
    assert kube.shell("cat /work/file") == "kept\n"


def test_owners_and_places_are_kept_apart(cluster, docker_user):
    other = cluster.add_namespace()
    cluster.introduce(docker_user, elsewhere=other)
    mine, theirs = Kube(docker_user, cluster), Kube(docker_user, cluster, owner="colleague")
    mine.create()
    theirs("remove", name="one", with_data=True)
    assert theirs("list") == [] and theirs("inspect", name="one") is None
    docker_user.call(["kubectl", "config", "use-context", "elsewhere"]).check_returncode()
    assert mine("list") == []
    mine.env["ODH_RUNTIME_PLACE"] = f"{cluster.namespace}@{cluster.context}"
    assert mine("inspect", name="one")["state"] == "running"
    mine.env["ODH_RUNTIME_PLACE"] = "default@"
    assert "kubernetes-role.yaml" in mine.error("list")
    mine.env["ODH_RUNTIME_PLACE"] = "@gone"
    assert "kubectl config get-contexts" in mine.error("list")


def test_an_empty_claim_never_passes_for_one_that_is_elsewhere(kube, cluster):
    def kubectl(*words):
        done = kube.user.call(["kubectl", "config", *words])
        done.check_returncode()
        return done.stdout

    (entry,) = json.loads(kubectl("view", "--minify", "--output=json"))["clusters"]
    server = entry["cluster"]["server"]
    kube.create()
    kube("remove", name="one")
    assert "for the owner other" in Kube(kube.user, cluster, owner="other").refusal()
    assert len(cluster.items("persistentvolumeclaims")) == 1

    # Another address that has the claim is the same cluster. One that lacks it is not.
    kubectl("set-cluster", entry["name"], f"--server={server}/")
    kube.create()
    kube("remove", name="one")
    cluster.kubectl("delete", "pvc", "--all")
    kubectl("set-cluster", entry["name"], f"--server={server}")
    assert f"its volume was made at {server}/ " in kube.refusal()
    assert cluster.items("persistentvolumeclaims") == []
    kube("remove", name="one", with_data=True)
    kube.create()


def test_one_proxy_serves_all_comes_back_and_ends_with_the_last_odh(kube, cluster):
    holder = kube.start("watch")
    assert holder.stderr.readline() == "\n"
    (first,) = proxies_of(cluster)
    assert kube("list") == [] and proxies_of(cluster) == [first]
    os.kill(first, signal.SIGKILL)
    assert "does not answer" in holder.communicate(timeout=30)[1]

    holders = [kube.start("watch"), kube.start("watch")]
    for holder in holders:
        assert holder.stderr.readline() == "\n"
    for holder in holders:
        assert len(proxies_of(cluster)) == 1 and holder.poll() is None
        holder.kill()
        holder.wait()
    wait_until(lambda: proxies_of(cluster) == [])


def test_a_server_has_one_watch_which_answers_for_a_stopped_one_too(cluster_user, cluster):
    user = cluster_user
    ok(user, "node", "add", "--kubernetes", cluster.context, "--name", "far")
    describe(user, image=cluster.glibc)
    Repository(user)
    ok(user, "up", "--no-agent", "--node", "far")
    api = Api(user)

    def states():
        return [it["state"] for it in api("GET", "environments")["environments"]]

    def open_watches():
        here = [it for it in cluster.requests() if f"/{cluster.namespace}/" in it["requestURI"]]
        return [it for it in here if it["verb"] == "watch" and it["stage"] != "ResponseComplete"]

    def costs_nothing(state):
        before = len(cluster.requests())
        return [states(), states()] == [[state]] * 2 and len(cluster.requests()) == before

    wait_until(lambda: api("GET", "nodes")["nodes"][0]["state"] == "connected")
    wait_until(lambda: costs_nothing("running") and len(open_watches()) == 1, pause=0.2)
    ok(user, "stop")
    wait_until(lambda: costs_nothing("stopped") and len(open_watches()) == 1, pause=0.2)
    # With no pod, the watch does not see this.
    name = json.loads(cluster.items("statefulsets")[0]["metadata"]["annotations"]["dev.odh/record"])
    Kube(user, cluster)("remove", name=name["name"])
    assert states() == ["absent"]


def test_a_cluster_that_nobody_chose_is_not_contacted(cluster, docker_user):
    def probed():
        return docker_user.odh("plugins", "--json").stdout

    assert "there is no kubeconfig" in probed()
    cluster.introduce(docker_user, credential_plugin=True)
    assert "not contacted" in probed()
    assert not (docker_user.home / ".kube/logins").exists()
    docker_user.configure(plugins={"runtime": "kubernetes"})
    assert "Kubernetes v1." in probed()
    describe(docker_user)
    text = (docker_user.home / ".kube/config").read_text()
    (docker_user.home / "linked").symlink_to(docker_user.workspace / "deploy/config")
    for path, said in [
        (docker_user.workspace / "deploy/config", "leads into the checkout"),
        (docker_user.home / "linked", "leads into the checkout"),
        (docker_user.home / "clusters/config", "Kubernetes v1."),
    ]:
        named = {"KUBECONFIG": str(docker_user.write(path, text))}
        assert said in docker_user.odh("plugins", "--json", env=named).stdout
    docker_user.write(docker_user.home / ".kube/log-in", "#!/bin/sh\necho expired >&2; exit 1\n")
    wait_until(lambda: proxies_of(cluster) == [])
    assert "expired" in probed()
