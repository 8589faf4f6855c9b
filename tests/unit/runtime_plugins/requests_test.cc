#include <gmock/gmock.h>

#include "compose/model.h"
#include "engine/build_arguments.h"
#include "engine/create_forms.h"

namespace odh::runtime {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

Workload workload_with(const std::string& members) {
  return read_workload(json::parse(R"({"name": "one", "image": "x")" + members + "}"));
}

std::string mount_with(const std::string& members) {
  return R"(, "mounts": [{"type": "volume", "target": "/t", )" + members + "}]";
}

TEST(Workloads, AStringThatWouldBeAnotherFieldIsRefused) {
  EXPECT_NO_THROW(workload_with(mount_with(R"("source": "v", "options": ["volume-nocopy"])")));
  for (const std::string& members :
       Strings{R"(, "image": "--privileged")", R"(, "image": "oci-archive:/etc/x")",
               R"(, "image": "a/../../containers/b")", R"(, "env": {"A=B": ""})",
               R"(, "env": {"A*": ""})", R"(, "env": {"A\nB": ""})", R"(, "labels": {"a=b": ""})",
               R"(, "capabilities": ["A,SYS_ADMIN"])", R"(, "ports": ["published=1,target=2"])",
               R"(, "later": true)", mount_with(R"("source": "/etc")"),
               mount_with(R"("options": ["SRC=/etc"])"), mount_with(R"("options": ["type=bind"])"),
               mount_with(R"("options": ["readonly=yes"])"), mount_with(R"("target": "t")")}) {
    EXPECT_THROW(workload_with(members), std::runtime_error) << members;
  }
}

TEST(Workloads, OnlyPlainOnesGoByTheApi) {
  EXPECT_TRUE(create_body(workload_with(R"(, "security_options": ["seccomp=unconfined"])")));
  EXPECT_FALSE(create_body(workload_with(R"(, "security_options": ["seccomp=profile.json"])")));
  const Workload odd = workload_with(mount_with(R"("target": "/a,\"b", "options": ["ro"])"));
  EXPECT_FALSE(create_body(odd));
  EXPECT_THAT(create_arguments(odd), Contains(R"(--mount=type=volume,"target=/a,""b",readonly)"));
}

TEST(BuildArguments, OnlyInstructionsChange) {
  const std::string documents = "COPY <<-'END' <<B /\nARG A=kept\n\tEND\nARG A=too\nB\n";
  const HiddenArguments hidden =
      hide_arguments("#syntax = x\n# escape=`\nFROM y\nRUN a `\n ARG A=kept\n" + documents +
                         "ARG B='A=1 2' `\n A=\"3 4\"",
                     {{"A", "secret"}, {"BUILDKIT_INLINE_CACHE", "1"}});
  EXPECT_EQ(hidden.dockerfile,
            "#syntax = x\n# escape=`\nARG ODH_ARGUMENT_0\nARG A=\"${ODH_ARGUMENT_0}\"\n"
            "FROM y\nRUN a `\n ARG A=kept\n" +
                documents + "\nARG B='A=1 2' A\n");
  EXPECT_THAT(hidden.flags,
              ElementsAre("--build-arg=ODH_ARGUMENT_0", "--build-arg=BUILDKIT_INLINE_CACHE=1"));
  EXPECT_EQ(hidden.variables, (Variables{{"ODH_ARGUMENT_0", "secret"}}));
  EXPECT_EQ(hide_arguments("ARG A=1 \\", {}).dockerfile, "ARG A=1 \\");
  EXPECT_THAT(hide_arguments("FROM y\nARG A=1 \\", {{"A", ""}}).dockerfile, EndsWith("ARG A\n"));
  EXPECT_THROW(hide_arguments("", {{"A\nRUN x", ""}}), std::runtime_error);
}

json::value services_with(const std::string& app) {
  return json::parse(
      R"({"main": "app", "model": {"services": {"db": {}, "rare": {"profiles": ["r"]}, "app": {)" +
      app + "}}}}");
}

TEST(ComposeModels, NothingIsLeftToLookUp) {
  const auto finished = [](const std::string& app) {
    return json::serialize(
        final_model(workload_with(R"(, "env": {"OWN": "$a"})"), services_with(app), {}));
  };
  EXPECT_THAT(finished(R"("environment": {"A": "$$a ${B}", "C": null})"),
              HasSubstr(R"({"A":"$$a $${B}","OWN":"$$a"})"));
  EXPECT_THROW(finished(R"("env_file": [".env"])"), std::runtime_error);
  EXPECT_THROW(finished(R"("extends": {"file": "x"})"), std::runtime_error);
}

TEST(ComposeModels, TheMainServiceStartsWhateverItsProfile) {
  EXPECT_THAT(started_services(services_with(R"("profiles": ["dev"])")), ElementsAre("db", "app"));
  json::value chosen = services_with("");
  chosen.as_object()["started"] = to_json(Strings{"rare"});
  EXPECT_THAT(started_services(chosen), ElementsAre("rare", "app"));
}

}  // namespace
}  // namespace odh::runtime
