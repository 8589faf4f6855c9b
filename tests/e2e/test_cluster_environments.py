"""Environments on a real Kubernetes cluster, as an account that has only the shipped Role."""

import json
from contextlib import contextmanager

from cluster_settings import NODE
from engines import LOGIN
from environments import CONFIG, Api, approve, describe, inside, links_of, ok, report, states
from harness import wait_until
from hosted import Hosted, agent_when
from tasks import commit_all, git, new_task, variants_when
from terminals import Screen
from worktrees import Repository

VOLUME = "source=kept,target=/kept"
NO_ENGINE = {"DOCKER_HOST": "unix:///nonexistent", "CONTAINER_HOST": "unix:///nonexistent"}


def choose_cluster(user, environments=None, **settings):
    user.configure(
        plugins={"runtime": "kubernetes"},
        plugin={"kubernetes": settings},
        environments=environments or {},
    )


def refusal(user, *args, status=1, **options):
    done = user.odh(*args, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr


def the_pod(cluster):
    [pod] = cluster.items("pods")
    return pod


@contextmanager
def pods_deleted(cluster):
    """Their successors have no room until the block ends."""
    cluster.kubectl("cordon", NODE)
    try:
        cluster.api("DELETE", f"/api/v1/namespaces/{cluster.namespace}/pods")
        yield
    finally:
        cluster.kubectl("uncordon", NODE)


def assert_nothing_is_left(user, cluster):
    assert states(user) == []
    cluster.wait(lambda: cluster.objects() == [])


def lose_records(user):
    for file in user.home.glob(".local/state/opendevhub/odh.db*"):
        file.unlink()


def kill(api):
    api.server.process.kill()
    api.server.process.wait()


def test_from_up_to_rm_with_no_engine(docker_user, cluster):
    user = docker_user
    cluster.introduce(user, credential_plugin=True, other=cluster.add_namespace())
    choose_cluster(user)
    label = json.dumps({"capAdd": ["SYS_PTRACE"], "remoteUser": "dev", "mounts": [VOLUME]})
    lines = [f"LABEL devcontainer.metadata='{label}'"]
    image = cluster.publish(user.engine.derive("labelled:Up", *lines, base=user.engine.glibc))
    user.env |= NO_ENGINE
    user.write(".gitignore", "*.log\n")
    describe(
        user,
        image=image,
        containerEnv={"WORD": "hush"},
        hostRequirements={"cpus": 1, "memory": "64mb", "storage": "12gb"},
        postCreateCommand="echo created | tee /tmp/tool >> steps.log",
        postStartCommand="echo started >> steps.log",
    )
    repository = Repository(user)

    waiting = report(user, "up", status=3)
    assert "SYS_PTRACE" in json.dumps(waiting) and cluster.objects() == []
    assert report(user, "review", status=3)["fingerprint"] == waiting["fingerprint"]
    ok(user, "approve", "--fingerprint", waiting["fingerprint"])
    [it] = report(user, "ls")["environments"]
    assert (it["state"], it["runtime"], it["node"]) == ("running", "kubernetes", None)
    assert it["place"] == f"{cluster.namespace}@test" and (user.home / ".kube/logins").exists()
    seen = "id -un; pwd; echo $WORD; cat file; ! test -e /var/run/secrets"
    assert inside(user, seen) == "dev\n/workspaces/project\nhush\none\n"
    assert "Running postCreateCommand" in ok(user, "logs")

    spec = the_pod(cluster)["spec"]
    [main] = spec["containers"]
    assert main["image"].startswith(image.removesuffix(":Up") + "@sha256:")
    assert main["resources"]["requests"] == {"cpu": "1", "memory": "64Mi"}
    assert main["securityContext"]["capabilities"] == {"add": ["SYS_PTRACE"]}
    assert not main["securityContext"].get("privileged") and "hush" not in json.dumps(spec)
    assert spec["automountServiceAccountToken"] is False
    [claim] = cluster.items("persistentvolumeclaims")
    assert claim["spec"]["resources"]["requests"]["storage"] == "12Gi"

    # It stays where it was made.
    assert user.call(["kubectl", "config", "use-context", "other"]).returncode == 0
    repository.inside("commit theirs", ".")
    assert repository.sh("git log -1 --format=%s; cat theirs") == "theirs\ntheirs"
    repository.sh("commit ours")
    assert inside(user, "cat ours; echo unsaved > draft") == "ours\n"
    assert "volume at /kept" in refusal(user, "rm")
    assert "draft" in refusal(user, "rm", "--volumes")
    ok(user, "stop")
    assert cluster.items("pods") == [] and states(user) == ["stopped"]
    ok(user, "up")
    steps = "created\nstarted\n"
    assert inside(user, "cat draft /tmp/tool steps.log") == "unsaved\ncreated\n" + 2 * steps
    ok(user, "stop")
    assert "draft" in refusal(user, "rm", "--volumes")
    describe(user, image=cluster.glibc)
    ok(user, "rebuild")
    assert "volume at /kept" in refusal(user, "rm")
    ok(user, "rm", "--force")
    assert_nothing_is_left(user, cluster)


def test_an_image_is_built_here_and_pushed(cluster_user, cluster):
    user = cluster_user
    user.write("built", "from the context\n")
    user.write("Dockerfile", f"FROM {cluster.glibc}\nCOPY built /built\nUSER dev\n")
    user.write(".devcontainer/tool/devcontainer-feature.json", '{"id": "tool"}')
    user.write(".devcontainer/tool/install.sh", "#!/bin/sh\necho from the feature > /added\n")
    build = {"dockerfile": "../Dockerfile", "context": ".."}
    user.write(CONFIG, json.dumps({"build": build, "features": {"./tool": {}}}))
    Repository(user)

    choose_cluster(user)
    assert "plugin.kubernetes.registry" in refusal(user, "up", status=2)
    choose_cluster(user, registry=f"{cluster.registry}/team")
    assert "engine on this machine" in refusal(user, "up", env=NO_ENGINE)
    assert cluster.objects() == []
    approve(user)
    ok(user, "up")
    assert inside(user, "id -un; cat /built /added") == "dev\nfrom the context\nfrom the feature\n"
    image = the_pod(cluster)["spec"]["containers"][0]["image"]
    assert image.startswith(f"{cluster.registry}/team/odh@sha256:")
    assert user.engine.containers() == []

    inside(user, "echo unsaved > draft")
    choose_cluster(user, registry=f"{cluster.registry}/team", owner="another")
    for command in ("rm", "up"):
        assert "its volume was made at" in refusal(user, command)
    choose_cluster(user, registry=f"{cluster.registry}/team")
    ok(user, "up")
    lose_records(user)
    assert "draft" in refusal(user, "rm")
    lose_records(user)
    assert states(user) == ["running"] and inside(user, "cat draft; rm draft") == "unsaved\n"
    ok(user, "rm")
    assert_nothing_is_left(user, cluster)


def test_what_has_no_meaning_there_is_refused_before_approval(cluster_user, cluster):
    user = cluster_user
    choose_cluster(user)
    user.write(user.home / "data/file", "")
    user.write(".devcontainer/compose.yaml", f"services: {{app: {{image: '{cluster.busybox}'}}}}")
    describe(user)
    Repository(user)
    for named, settings in {
        "/data": {"mounts": [f"type=bind,source={user.home}/data,target=/there"]},
        "dockerComposeFile": {"dockerComposeFile": "compose.yaml", "service": "app"},
        '"runArgs" --network --env': {"runArgs": ["--network=host", "-e", "KEY=hush"]},
        "appPort": {"appPort": 3000},
    }.items():
        describe(user, image=cluster.busybox, initializeCommand="touch ran", **settings)
        said = refusal(user, "up", status=2)
        assert named in said and "hush" not in said
    describe(user, image=cluster.busybox, initializeCommand="touch ran")
    refusal(user, "up", status=3)
    assert cluster.objects() == [] and not (user.workspace / "ran").exists()

    (user.home / ".kube/config").unlink()
    assert "kubeconfig" in refusal(user, "up")
    assert "kubeconfig" in refusal(user, "node", "add", "--kubernetes", "test")


def test_the_cluster_says_why_it_does_not_start(cluster_user, cluster):
    user = cluster_user
    choose_cluster(user, start_timeout=3)
    describe(user, image=cluster.busybox, hostRequirements={"cpus": 4000})
    Repository(user)
    assert "Insufficient cpu" in refusal(user, "up")
    assert "Insufficient cpu" in report(user, "ls")["environments"][0]["failure"]
    ok(user, "rm")

    choose_cluster(user)
    describe(user, image=f"{cluster.registry}/absent:1")
    said = refusal(user, "up")
    assert "cannot read it from its registry" in said and "not found" in said
    assert "ErrImagePull" in said or "ImagePullBackOff" in said
    # It never had the branch, so there is nothing to lose.
    ok(user, "rm")
    assert_nothing_is_left(user, cluster)


def test_an_image_that_only_the_cluster_can_pull_runs_without_its_label(cluster_user, cluster):
    user, registry = cluster_user, cluster.private_registry
    lines = ["USER dev", """LABEL devcontainer.metadata='{"privileged": true}'"""]
    built = user.engine.derive("closed:1", *lines, base=user.engine.glibc)
    describe(user, image=cluster.publish(built, registry))
    Repository(user)
    login = [f"--docker-username={LOGIN[0]}", f"--docker-password={LOGIN[1]}"]
    secret = ["secret", "docker-registry", "pull", f"--docker-server={registry}"]
    cluster.kubectl("create", *secret, *login)
    choose_cluster(user, image_pull_secrets=["pull"])
    done = user.odh("up")
    assert done.returncode == 0 and "without the settings" in done.stderr, done.stderr
    assert inside(user, "id -un; echo > new") == "dev\n"
    assert not the_pod(cluster)["spec"]["containers"][0]["securityContext"].get("privileged")

    user.engine.log_in(user.home)
    assert "privileged" in json.dumps(report(user, "rebuild", status=3)["changes"])
    ok(user, "rm", "--force")


def test_it_outlasts_its_pod_the_api_server_and_odh(cluster_user, cluster):
    user = cluster_user
    with Hosted(user) as hosted:
        user.write(user.home / "dots/.vimrc", "mine\n")
        choose_cluster(user, hosted.settings | {"dotfiles": "~/dots"})
        hosted.describe(
            image=cluster.host(hosted),
            remoteUser="dev",
            forwardPorts=[3000],
            postStartCommand="httpd -p 127.0.0.1:3000",
        )
        repository = Repository(user)
        api = Api(user)
        here = "environments/" + api("POST", "environments", {"path": str(user.workspace)})["id"]
        api("POST", here + "/up")
        agent_when(api, "ready")

        def assert_it_works():
            agent_when(api, "ready")
            assert hosted.call("show", talk)["state"] == "done"
            wait_until(lambda: api.forwarded_page(here, "/draft").endswith(b"unsaved\n"))

        terminal = api("POST", here + "/terminals", {"rows": 24, "columns": 80})["id"]
        screen = Screen(api, f"{here}/terminals/{terminal}")
        screen.type("git commit -q --allow-empty -m typed; echo $(id -un) $PWD.\n")
        screen.until(r"dev /workspaces/project\.")
        wait_until(lambda: repository.sh("git log -1 --format=%s") == "typed")
        talk = hosted.call("create", "In a pod")
        hosted.prompt(talk, "run echo unsaved > draft; echo > /tmp/old")
        assert hosted.settled(talk)["state"] == "done"
        assert_it_works()

        before = len(cluster.requests())
        for _ in range(3):
            assert api("GET", here)["state"] == "running" and inside(user, "cat draft")
            assert len(api("GET", "environments")["environments"]) == 1
        assert [it["verb"] for it in cluster.requests()[before:]] in ([], ["list"])

        with pods_deleted(cluster):
            wait_until(lambda: "unschedulable" in api("GET", here)["detail"], 60, 0.2)
            assert "unschedulable" in refusal(user, "rm")
        wait_until(lambda: api("GET", here)["state"] == "running", 60, 0.2)
        assert_it_works()
        assert inside(user, "cat ~/.vimrc; ! test -e /tmp/old") == "mine\n"
        pod = the_pod(cluster)["metadata"]["uid"]

        cluster.stop_api()
        wait_until(lambda: api("GET", here)["state"] == "unreachable", 60, 0.2)
        assert "does not answer" in refusal(user, "rm")
        cluster.start_api()
        wait_until(lambda: api("GET", here)["state"] == "running" and links_of(user), 60, 0.2)
        assert_it_works()

        kill(api)
        api = Api(user)
        assert_it_works()
        assert the_pod(cluster)["metadata"]["uid"] == pod
        assert "draft" in api("DELETE", here, status=409)["error"]
        repository.inside("commit draft", ".")
        api("DELETE", here)
    assert (user.workspace / "draft").read_text().startswith("unsaved")
    assert_nothing_is_left(user, cluster)


def test_a_task_has_two_variants_on_a_cluster_that_is_a_node(cluster_user, cluster):
    user = cluster_user
    namespace = cluster.namespace = cluster.add_namespace()
    add = ("node", "add", "--kubernetes")
    assert "absent" in refusal(user, *add, "absent")
    assert "forbidden" in refusal(user, *add, "test", "--namespace", "kube-system").lower()
    node = report(user, *add, "test", "--namespace", namespace)
    assert (node["name"], node["kind"], node["state"]) == ("test", "kubernetes", "connected")
    ok(user, "node", "remove", "test")

    with Hosted(user) as hosted:
        hosted.describe(image=cluster.host(hosted))
        commit_all(user)
        api = Api(user)
        wanted = {"kind": "kubernetes", "destination": f"{namespace}@", "name": "pods"}
        assert api("POST", "nodes", wanted)["destination"] == f"{namespace}@test"
        task = new_task(user, "run hostname > work", "node=pods", "node=pods,model=mock/other")
        winner, _ = variants_when(api, task, "done", "done")
        pods = [it["metadata"]["name"] for it in cluster.items("pods")]
        assert len(pods) == 2 and user.engine.containers() == []
        [node] = api("GET", "nodes")["nodes"]
        assert (node["state"], node["environments"], node["load"]) == ("connected", 2, None)
        assert "2 environments" in refusal(user, "node", "remove", "pods")
        with pods_deleted(cluster):
            variants_when(api, task, "unreachable", "unreachable")
        variants_when(api, task, "done", "done")
        api("POST", f"tasks/{task['id']}/pick", {"variant": 1})
        pods.remove(git(user, "show", f"{winner['branch']}:work"))
        assert f"+{pods[0]}" in ok(user, "task", "diff", task["id"], 2)

    git(user, "merge", "--ff-only", winner["branch"])
    ok(user, "task", "dismiss", task["id"], "--force")
    assert_nothing_is_left(user, cluster)
    assert api("DELETE", "nodes/pods") == {"left": ""}
