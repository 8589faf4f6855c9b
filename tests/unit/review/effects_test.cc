#include "review/plans.h"

namespace odh::testing {
namespace {

using namespace ::testing;
using Effects = PlanTest;
using Kind = plans::Layer::Kind;

TEST_F(Effects, HarmlessSettingsHaveNone) {
  layers = {{Kind::image, "base", parse_json(R"({"remoteUser": "dev", "anything": "${env:A}"})")}};
  EXPECT_THAT(effects(R"({"$schema": "s", "name": "n", "image": "x", "postCreateCommand": "make",
      "containerEnv": {"A": "${localWorkspaceFolder}"}, "remoteEnv": {"B": "${containerEnv:B}"},
      "forwardPorts": [3000, "db:5432"], "portsAttributes": {"3000": {"label": "web"}},
      "customizations": {"vscode": {"settings": {"a": "${env:HOME}"}}}, "init": true,
      "features": {"./f": {}}, "hostRequirements": {"cpus": 2, "gpu": false}, "privileged": false,
      "mounts": [], "runArgs": [], "capAdd": [], "initializeCommand": "", "workspaceFolder": "/w"})"),
              IsEmpty());
}

TEST_F(Effects, EachSettingIsAnItem) {
  EXPECT_THAT(effects(R"({"initializeCommand": {"b": "true", "a": ["true"]}, "privileged": true,
          "mounts": ["source=v,target=/v", {"type": "bind", "source": "/opt", "target": "/o"}],
          "workspaceMount": "type=tmpfs,target=/w", "capAdd": ["cap_sys_ptrace"],
          "securityOpt": ["seccomp:unconfined"], "appPort": [80, "80"], "novel": {"a": 1},
          "hostRequirements": {"gpu": "optional"}, "runArgs": ["--memory", "1g", "--init"]})"),
              UnorderedElementsAre(
                  R"(initializeCommand={"a":["true"],"b":"true"})", "privileged=true",
                  "mounts=source=v,target=/v", "mounts=source=/opt,target=/o,type=bind",
                  "workspaceMount=type=tmpfs,target=/w", "capAdd=SYS_PTRACE",
                  "securityOpt=seccomp=unconfined", "appPort=127.0.0.1:80:80", "appPort=80",
                  R"(unknownSetting=novel: {"a":1})", "hostRequirements=gpu: optional",
                  "runArgs=--memory=1g", "runArgs=--init"));
}

TEST_F(Effects, DoNotDependOnWhoAddsThemOrOnTheCheckout) {
  const std::string written = R"({"capAdd": ["NET_ADMIN"],
      "mounts": ["source=${localWorkspaceFolderBasename}-cache,target=/c"]})";
  const Strings own = effects(written);
  folder = scratch.path("home/other");
  for (const Kind kind : {Kind::image, Kind::feature}) {
    layers = {{kind, "thing:2", parse_json(written)}};
    EXPECT_EQ(effects("{}"), own);
    EXPECT_THAT(review::examine(plan_of("{}"), config).origins,
                Each(Pair(_, HasSubstr("thing:2"))));
  }
}

TEST_F(Effects, NameHostVariablesAndHoldNoValue) {
  env.set("TOKEN", "hunter2");
  layers = {{Kind::image, "x", parse_json(R"({"containerEnv": {"A": "${localEnv:BY_LABEL}"}})")}};
  const Strings found = effects(R"({"postCreateCommand": "echo ${env:TOKEN}",
      "image": "x:${localEnv:TOKEN}", "features": {"./f": {"o": "${localEnv:OPTION:d}"}},
      "mounts": ["type=bind,source=/opt/${localEnv:TOKEN},target=/t"],
      "runArgs": ["-e", "PASSED", "-e", "${localEnv:TOKEN}", "--name", "${localEnv:TOKEN}-dev"]})");
  EXPECT_THAT(found, IsSupersetOf({"hostVariable=TOKEN", "hostVariable=TOKEN in mounts",
                                   "hostVariable=OPTION", "hostVariable=BY_LABEL",
                                   "hostVariable=PASSED in runArgs", "image=x:${localEnv:TOKEN}"}));
  EXPECT_THAT(found, Each(Not(ContainsRegex("hunter2|HUNTER2"))));
}

TEST_F(Effects, IncludeTheFolderThatAMountIsBuiltFrom) {
  EXPECT_THAT(effects(R"({"workspaceFolder": "/w",
                          "mounts": ["source=v,target=${containerWorkspaceFolder}/v"]})"),
              Contains("workspaceFolder=/w"));
}

TEST_F(Effects, PrivilegedIsOneChangeHoweverItIsSpelled) {
  for (const std::string args :
       {R"("--privileged")", R"("--privileged=T")", R"("--init", "--privileged=1")",
        R"("--unknown", "--privileged")", R"("${localEnv:UNSET:--privileged}")"}) {
    EXPECT_THAT(effects("{\"runArgs\": [" + args + "]}"), Contains("privileged=true")) << args;
  }
  EXPECT_THAT(effects(R"({"runArgs": ["--privileged=false"]})"),
              ElementsAre("runArgs=--privileged=false"));
  EXPECT_THAT(effects(R"({"runArgs": ["--net", "host", "--cap-add", "cap_a,b", "--pid=host"]})"),
              IsSupersetOf({"hostNamespace=network", "hostNamespace=pid", "capAdd=A", "capAdd=B"}));
}

TEST_F(Effects, WhatRulesForbidIsNamedByItsRealValue) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("/SYS_ADMIN", "capAdd": ["${containerWorkspaceFolderBasename}"])", "capAdd=SYS_ADMIN"},
      {R"("/bpf", "runArgs": ["--cap-add=${containerWorkspaceFolderBasename}"])", "capAdd=BPF"},
      {R"("/", "runArgs": ["--cap-add=\"BPF\""])", "capAdd=BPF"},
      {R"("/unconfined", "securityOpt": ["seccomp=${containerWorkspaceFolderBasename}"])",
       "securityOpt=seccomp=unconfined"},
      {R"("/T", "runArgs": ["-e", "${containerWorkspaceFolderBasename}"])",
       "hostVariable=T in runArgs"},
      {R"("/", "runArgs": ["--network=name=host,driver-opt=a=b"])", "hostNamespace=network"},
      {R"("/", "runArgs": ["--network=alias=a,\"Name = host\""])", "hostNamespace=network"},
  };
  for (const auto& [rest, change] : cases) {
    EXPECT_THAT(effects("{\"workspaceFolder\": " + rest + "}"), Contains(change)) << rest;
  }
  EXPECT_THAT(effects(R"({"runArgs": ["--network=name=a,alias=host"]})"), SizeIs(1));
}

TEST_F(Effects, AHostVariableCannotStandWhereItsValueWouldBeShown) {
  env.set("S", "hunter2");
  for (const std::string settings :
       {R"("capAdd": ["${env:S}"])", R"("securityOpt": ["apparmor=${env:S}"])",
        R"("runArgs": ["--cap-add", "${env:S}"])", R"("runArgs": ["--pid=${env:S}"])",
        R"("runArgs": ["--${env:S}file=/proc/self"])", R"("runArgs": ["-${env:S}"])",
        R"("workspaceFolder": "/${env:S}", "capAdd": ["${containerWorkspaceFolderBasename}"])"}) {
    EXPECT_THAT(refusal("{" + settings + "}"),
                AllOf(HasSubstr("cannot come from a variable"), Not(HasSubstr("hunter2"))))
        << settings;
  }
  EXPECT_THAT(effects(R"({"securityOpt": ["seccomp=/opt/${env:S}.json"]})"),
              Contains("securityOpt=seccomp=/opt/${env:S}.json"));
}

TEST_F(Effects, TheOrderOfArgumentsCountsOnlyWhereItMatters) {
  EXPECT_EQ(effects(R"({"runArgs": ["--init", "--cap-add", "A", "--cap-add=B"]})"),
            effects(R"({"runArgs": ["--cap-add=B", "--cap-add=A", "--init"]})"));
  EXPECT_NE(effects(R"({"runArgs": ["--net=host", "--network=none"]})"),
            effects(R"({"runArgs": ["--network=none", "--net=host"]})"));
  EXPECT_NE(effects(R"({"runArgs": ["--label", "--privileged"]})"),
            effects(R"({"runArgs": ["--privileged", "--label"]})"));
}

TEST_F(Effects, AFeatureCountsOnlyWhileItIsUnseen) {
  plans::Plan plan = plan_of("{}");
  plan.features = {{.written = "a.test/seen:1", .folder = "/copy"}, {.written = "a.test/unseen:1"}};
  EXPECT_THAT(effects(plan), ElementsAre("feature=a.test/unseen:1"));
}

TEST_F(Effects, AnotherProjectsImageAsks) {
  for (const std::string name : {"localhost/odh-app-0123456789ab", "oci-archive:/opt/a.tar"}) {
    EXPECT_THAT(effects("{\"image\": \"" + name + "\"}"), ElementsAre("image=" + name));
  }
  EXPECT_THAT(effects(R"({"image": "odh-base:1"})"), IsEmpty());
}

TEST(Covering, TakesTheSameSetOrNone) {
  const approvals::Change mount{"mounts", "a"}, limit{"runArgs", "--read-only"},
      unseen{"feature", "f"};
  EXPECT_TRUE(review::is_covered({}, {mount}));
  EXPECT_TRUE(review::is_covered({limit, mount}, {mount, limit}));
  EXPECT_FALSE(review::is_covered({mount}, {mount, limit}));
  EXPECT_FALSE(review::is_covered({mount, limit}, {mount}));
  EXPECT_TRUE(review::is_covered({mount}, {mount, unseen}));
  EXPECT_FALSE(review::is_covered({mount, unseen}, {mount}));
}

}  // namespace
}  // namespace odh::testing
