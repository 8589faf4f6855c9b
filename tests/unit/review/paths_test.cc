#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;
using Paths = PlanTest;

std::string binding(const std::string& source, const std::string& more = "") {
  return R"({"mounts": ["type=bind,target=/t,source=)" + source + more + "\"]}";
}

TEST_F(Paths, ALinkInTheCheckoutShowsWhereItLeads) {
  const std::string written = binding("${localWorkspaceFolder}/data/sub");
  write("data/sub/file");
  EXPECT_THAT(effects(written), SizeIs(1));
  link("data", scratch.path("outside"));
  EXPECT_THAT(effects(written),
              Contains(AllOf(StartsWith("link="), EndsWith(" -> " + scratch.path("outside/sub")))));
  EXPECT_THAT(review::examine(plan_of(written), config).paths,
              Contains(scratch.path("outside/sub")));
}

TEST_F(Paths, SoDoesOneInAnotherWritableMountWithoutAVariablesValue) {
  env.set("SHARED", scratch.path("hunter2"));
  scratch.write("hunter2/b/file");
  std::filesystem::create_symlink("b", scratch.path("hunter2/a"));
  const std::string inner = R"("type=bind,target=/a,source=${env:SHARED}/a")";
  EXPECT_THAT(effects("{\"mounts\": [" + inner + "]}"), Each(Not(StartsWith("link="))));
  EXPECT_THAT(effects(R"({"mounts": ["type=bind,target=/s,source=${env:SHARED}", )" + inner + "]}"),
              Contains(AllOf(StartsWith("link="), EndsWith(" -> ${SHARED}/b"))));
}

TEST_F(Paths, NorWithAValueInTheWorkspacesFolder) {
  env.set("S", "/a/hunter2");
  link("near", scratch.path("outside"));
  for (const std::string end :
       {"${containerWorkspaceFolder}", "/${containerWorkspaceFolderBasename}"}) {
    EXPECT_THAT(effects(R"({"workspaceFolder": "${env:S}", )" +
                        binding("${localWorkspaceFolder}/near" + end).substr(1)),
                AllOf(Contains(StartsWith("link=")), Each(Not(HasSubstr("hunter2")))));
  }
}

TEST_F(Paths, ADeviceIsOnePathWhateverItsName) {
  for (const std::string name : {"a:b", "a,b"}) {
    const Json mount =
        "target=/m,volume-opt=o=bind,\"volume-opt=device=" + folder + "/" + name + "\"";
    link(name, scratch.path("outside"));
    EXPECT_THAT(effects("{\"mounts\": [" + mount.dump() + "]}"),
                Contains(EndsWith(" -> " + scratch.path("outside"))))
        << name;
  }
  link("low", scratch.path("lower"));
  EXPECT_THAT(
      effects(
          R"({"mounts": ["target=/m,volume-opt=o=lowerdir=/opt:${localWorkspaceFolder}/low"]})"),
      Contains(EndsWith(" -> " + scratch.path("lower"))));
}

TEST_F(Paths, ALinkThatWasThereOnlyForThePlanIsShown) {
  write("data/file");
  plans::Plan plan = plan_of(binding("${localWorkspaceFolder}/data"));
  plan.mounts.push_back({"bind", scratch.path("outside"), "/t"});
  EXPECT_THAT(effects(plan), Contains("link=a mount -> " + scratch.path("outside")));
}

TEST_F(Paths, TheEnginesSocketIsOneChangeHoweverItIsReached) {
  const std::string run = scratch.path("run");
  env.set("DOCKER_HOST", "unix://" + run + "/api");
  scratch.write("home/.docker/contexts/meta/1/meta.json",
                R"({"Host": "unix://)" + scratch.path("context/api") + "\"}");
  link("near", run);
  for (const std::string& written :
       {binding(run + "/api", ",readonly"), binding(run), binding(run + "/x/.."),
        binding("${localWorkspaceFolder}/near"), binding(scratch.path("context")),
        binding(scratch.path("any/docker.sock")), R"({"runArgs": ["-itv)" + run + R"(:/r"]})",
        R"({"runArgs": ["--mount", "Type=bind,dst=/r,\"SRC=)" + run + R"(\""]})",
        R"({"mounts": ["target=/r,volume-opt=o=bind,volume-opt=device=)" + run + "\"]}",
        std::string(R"({"runArgs": ["--use-api-socket"]})")}) {
    EXPECT_THAT(effects(written), Contains("engineSocket=true")) << written;
  }
  EXPECT_THAT(effects(binding(run + "/other")), Not(Contains("engineSocket=true")));
}

TEST_F(Paths, OdhsOwnFilesAreRefused) {
  config.file = scratch.write("etc/odh.json");
  config.plugins.dirs = {scratch.path("plugins")};
  link("state", "../.local/state");
  env.set("XDG_RUNTIME_DIR", scratch.path("run"));
  for (const std::string& source :
       {scratch.path("home"), scratch.path("home/.local/state/opendevhub/odh.db"),
        scratch.path("home/.config"), scratch.path("etc"), folder + "/state",
        scratch.path("run/opendevhub"), std::string("/run/opendevhub")}) {
    EXPECT_THAT(refusal(binding(source, ",readonly")), HasSubstr("would expose odh's")) << source;
  }
  for (const std::string& source : {scratch.path("plugins"), scratch.path("home/.local/share")}) {
    EXPECT_THAT(refusal(binding(source)), HasSubstr("would expose odh's plugins"));
    EXPECT_THAT(effects(binding(source, ",readonly")), SizeIs(1));
  }
  EXPECT_THAT(refusal(R"({"runArgs": ["--env-file", "state/opendevhub/access-token"]})"),
              HasSubstr("odh's state"));
  EXPECT_THAT(refusal(binding("${localEnv:HOME}")), Not(HasSubstr(scratch.path("home"))));
  EXPECT_THAT(refusal(binding("/proc/self/cwd")), HasSubstr("/proc"));
  config.file = write("odh.json");
  EXPECT_THAT(refusal("{}"), HasSubstr("the workspace: . would expose odh's config"));
}

TEST_F(Paths, AContextCountsIfItIsNamedOrOutside) {
  use_dockerfile("FROM x\n");
  EXPECT_THAT(effects(R"({"build": {"dockerfile": "Dockerfile", "args": {"A": "1"}}})"), IsEmpty());
  build->context = folder;
  EXPECT_THAT(effects(R"({"dockerFile": "Dockerfile", "context": ".."})"),
              ElementsAre("build.context=."));

  use_dockerfile("FROM x\n", "../outside/Dockerfile");
  EXPECT_THAT(effects(R"({"build": {"dockerfile": "../../outside/Dockerfile"}})"),
              ElementsAre("build.context=../outside (outside the repository)",
                          "build.dockerfile=../outside/Dockerfile (outside the repository)"));
  dockerfile = write(".devcontainer/Dockerfile", "FROM x\n");
  link("context", "../outside");
  EXPECT_THAT(effects(R"({"build": {"dockerfile": "Dockerfile", "context": "../context"}})"),
              ElementsAre("build.context=./context (outside the repository)",
                          "link=./context -> ~/outside"));
  build->context = scratch.path("home");
  EXPECT_THAT(refusal(R"({"build": {"dockerfile": "Dockerfile", "context": "../.."}})"),
              HasSubstr("would expose"));
}

}  // namespace
}  // namespace odh::testing
