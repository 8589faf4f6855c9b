#include <gmock/gmock.h>

#include "kubernetes/manifests.h"
#include "kubernetes/pod_status.h"

namespace odh::kubernetes {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;
using Stage = Pod::Stage;

auto fails_with(const std::string& text) {
  return ThrowsMessage<std::exception>(HasSubstr(text));
}

Order order_with(const std::string& members) {
  return read_order(
      json::parse(R"({"name": "one", "image": "x", "entrypoint": ["sh"])" + members + "}"));
}

json::value pod_with(const std::string& members, const char* settings = "{}") {
  return json::value(Manifests(order_with(members), read_settings(settings), "me").stateful_set())
      .at_pointer("/spec/template/spec");
}

TEST(KubernetesPods, HaveOnlyTheRightsThatWereAskedFor) {
  const json::value plain = pod_with("");
  EXPECT_EQ(plain.at("automountServiceAccountToken"), false);
  EXPECT_EQ(plain.at("enableServiceLinks"), false);
  EXPECT_EQ(plain.at_pointer("/securityContext/seccompProfile/type"), "RuntimeDefault");
  EXPECT_EQ(plain.at_pointer("/containers/0/securityContext"), json::parse(R"({"runAsUser": 0})"));
  EXPECT_EQ(pod_with(R"(, "privileged": true, "capabilities": ["cap_sys_ptrace"],
                        "security_options": ["seccomp:unconfined"])")
                .at_pointer("/containers/0/securityContext"),
            json::parse(R"({"runAsUser": 0, "privileged": true,
                            "capabilities": {"add": ["SYS_PTRACE"]},
                            "seccompProfile": {"type": "Unconfined"}})"));
  EXPECT_THAT([] { pod_with(R"(, "privileged": true)", R"({"run_as": 5})"); },
              fails_with("run_as"));
}

TEST(KubernetesPods, ASettingWithNoMeaningIsRefusedByName) {
  const std::string mount = R"(, "mounts": [{"target": "/t", )";
  for (const auto& [name, members] : Variables{
           {"dockerComposeFile", R"(, "services": {"main": "a"})"},
           {"runArgs (--env -e)", R"(, "engine_arguments": ["--env=A=secret", "-eB=secret"])"},
           {"appPort", R"(, "ports": ["80"])"},
           {"securityOpt", R"(, "security_options": ["seccomp=/profile.json"])"},
           {"hostRequirements.memory", R"(, "requirements": {"memory": "much"})"},
           {"bind mount", mount + R"("type": "bind", "source": "/etc"}])"},
           {"volume-opt", mount + R"("type": "volume", "options": ["volume-opt=device=/"]}])"}}) {
    const std::string& given = members;
    EXPECT_THAT([&] { pod_with(given); }, fails_with(name));
  }
}

TEST(KubernetesPods, RequirementsBecomeRequests) {
  const std::string needs =
      R"(, "requirements": {"cpus": 2, "memory": "1.5gb", "storage": "32gb", "gpu": true})";
  EXPECT_EQ(pod_with(needs).at_pointer("/containers/0/resources"),
            json::parse(R"({"requests": {"cpu": "2000m", "memory": "1536Mi"},
                            "limits": {"nvidia.com/gpu": "1"}})"));
  EXPECT_EQ(pod_with(R"(, "requirements": {"cpus": 0, "gpu": "optional"})")
                .at_pointer("/containers/0/resources"),
            json::parse(R"({"requests": {}, "limits": {}})"));
  EXPECT_EQ(Manifests(order_with(needs), read_settings("{}"), "me").storage_bytes(), 32ULL << 30);
}

TEST(KubernetesPods, AVolumesNameReachesNoOtherClaim) {
  const json::value pod =
      pod_with(R"(, "mounts": [{"type": "volume", "source": "own-work", "target": "/a"},
                               {"type": "own", "source": "work", "target": "/b"}])");
  EXPECT_EQ(pod.at_pointer("/containers/0/volumeMounts/0/subPath"), "named-own-work");
  EXPECT_EQ(pod.at_pointer("/containers/0/volumeMounts/1/subPath"), "own-work");
  EXPECT_THAT(json::serialize(pod.at("volumes")), Not(HasSubstr("work")));
}

TEST(KubernetesNames, LastAcrossVersionsAndFitAStatefulSet) {
  EXPECT_EQ(short_hash("a"), "af63dc4c8601ec8c");
  EXPECT_EQ(object_name("me", "a_b"), "a-b-" + short_hash("me/a_b"));
  EXPECT_EQ(object_name("me", std::string(200, 'a')).size(), 52);
}

TEST(KubernetesSettings, AreReadAsIniGivesThemAndChecked) {
  const Settings read = read_settings(
      R"({"registry": "host:5000/team/", "storage": "2 GB", "node_selector": "a=1, b=2"})");
  EXPECT_EQ(read.registry, "host:5000/team");
  EXPECT_EQ(read.storage_bytes, 2ULL << 30);
  EXPECT_EQ(read.node_selector, (Variables{{"a", "1"}, {"b", "2"}}));
  for (const char* key : {"storage", "run_as", "registry", "owner", "node_selector", "contxt"}) {
    EXPECT_THAT([&] { read_settings(json::serialize(json::object{{key, "a://b"}})); },
                fails_with(key));
  }
}

Pod placed_pod(const std::string& status) {
  return read_pod(json::parse(R"({"spec": {"nodeName": "n"}, "status": {)" + status + "}}"));
}

TEST(KubernetesStatus, GivesTheClustersReason) {
  const std::string runs = R"("containerStatuses": [{"name": "main", "state": {"running": {}}}])";
  EXPECT_EQ(placed_pod(runs).stage, Stage::running);
  EXPECT_EQ(placed_pod(runs + R"(, "conditions": [{"type": "Ready", "status": "False"}])").detail,
            "its machine is not ready");
  EXPECT_EQ(placed_pod(R"("phase": "Failed", "reason": "Evicted", "message": "No disk.")").detail,
            "Evicted: No disk.");
  const Pod unpulled = placed_pod(R"("initContainerStatuses": [{"name": "prepare", "state":
      {"waiting": {"reason": "ErrImagePull", "message": "not found"}}}])");
  EXPECT_EQ(unpulled.stage, Stage::failed);
  EXPECT_EQ(unpulled.detail, "ErrImagePull: not found");
  EXPECT_THAT(placed_pod(R"("containerStatuses": [{"name": "main",
      "state": {"waiting": {"reason": "CrashLoopBackOff"}},
      "lastState": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}])")
                  .detail,
              AllOf(HasSubstr("CrashLoopBackOff"), HasSubstr("OOMKilled")));
}

}  // namespace
}  // namespace odh::kubernetes
