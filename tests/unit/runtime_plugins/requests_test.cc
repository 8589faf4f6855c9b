#include <gmock/gmock.h>

#include "common/client.h"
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
  const std::string carrier = hidden.variables.begin()->first;
  EXPECT_EQ(hidden.dockerfile, "#syntax = x\n# escape=`\nARG " + carrier + "\nARG A=\"${" +
                                   carrier + "}\"\nFROM y\nRUN a `\n ARG A=kept\n" + documents +
                                   "\nARG B='A=1 2' A\n");
  EXPECT_THAT(hidden.flags,
              ElementsAre("--build-arg=" + carrier, "--build-arg=BUILDKIT_INLINE_CACHE=1"));
  EXPECT_EQ(hidden.variables, (Variables{{carrier, "secret"}}));
  EXPECT_FALSE(hide_arguments("", {{"A", ""}}).variables.contains(carrier));
  EXPECT_EQ(hide_arguments("ARG A=1 \\", {}).dockerfile, "ARG A=1 \\");
  EXPECT_THAT(hide_arguments("FROM y\nARG A=1 \\", {{"A", ""}}).dockerfile, EndsWith("ARG A\n"));
  EXPECT_THROW(hide_arguments("", {{"A\nRUN x", ""}}), std::runtime_error);
}

TEST(BuildArguments, AreFoundWhereTheReviewFindsThem) {
  const auto rewritten = [](const std::string& text) {
    return hide_arguments(text, {{"A", ""}}).dockerfile;
  };
  EXPECT_THAT(rewritten("FROM y\nRUN cat << END\nARG A=kept\nEND\nRUN cat <<\\B\nARG A=too\nB\n"),
              EndsWith("\nARG A=kept\nEND\nRUN cat <<\\B\nARG A=too\nB\n"));
  EXPECT_THAT(rewritten("# escape=`\nFROM y\nARG P=C:\\ A=1\n"), EndsWith("ARG P=C:\\ A\n"));
  EXPECT_THAT(rewritten("\xEF\xBB\xBF\r\nFROM y\r\n# a\r\narg A=1\r\n# b\r\n"),
              EndsWith("\"\n\r\nFROM y\r\n# a\r\nARG A\n# b\r\n"));
}

TEST(BuildArguments, FromSeesOnlyThoseThatAreDeclared) {
  const HiddenArguments hidden =
      hide_arguments("ARG C=$B\nARG B\nFROM ${A:-x}$B$AB\nARG A\nFROM $A", {{"A", ""}, {"B", ""}});
  EXPECT_THAT(hidden.dockerfile,
              ::testing::ContainsRegex("\nARG C=[$]ODH_[0-9]+_UNSET\nARG B=[^\n]*\n"
                                       "FROM [$][{]ODH_[0-9]+_UNSET:-x[}][$]B[$]AB\nARG A\n"
                                       "FROM [$]ODH_[0-9]+_UNSET\n"));
}

TEST(Clients, AFailureRepeatsOnlyItsError) {
  EXPECT_EQ(last_error("Step 1\r\r\nout\r\nit returned 1\r\n"), "it returned 1");
  EXPECT_EQ(last_error("Error: old\nout\rERROR: two:\r\n * one\n"), "ERROR: two:\n * one");
  EXPECT_EQ(last_error(""), "");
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

TEST(ComposeModels, ServicesThatNameTheMainBuildGetItsImage) {
  const json::value model =
      final_model(workload_with(""), json::parse(R"({"main": "app", "model": {"services": {
        "app": {"build": {}, "image": "mine"}, "worker": {"image": "docker.io/library/mine:latest"},
        "older": {"image": "mine:1"}, "own": {"build": {}, "image": "mine"}}}})"),
                  json::parse(R"({"image": "built"})"));
  for (const auto& [name, image] :
       Variables{{"app", "built"}, {"worker", "built"}, {"older", "mine:1"}, {"own", "mine"}}) {
    EXPECT_EQ(text_of(model.at("services").at(name), "image"), image) << name;
  }
}

TEST(ComposeModels, AnAddedVolumeIsTheProjectsOwn) {
  const json::object model =
      final_model(workload_with(mount_with(R"("source": "nm")")), services_with(""), {});
  EXPECT_THAT(json::serialize(model.at("volumes")), ::testing::StartsWith(R"({"nm":{"labels":)"));
}

TEST(ComposeModels, TheMainServiceStartsWhateverItsProfile) {
  EXPECT_THAT(started_services(services_with(R"("profiles": ["dev"])")), ElementsAre("db", "app"));
  json::value chosen = services_with("");
  chosen.as_object()["started"] = to_json(Strings{"rare"});
  EXPECT_THAT(started_services(chosen), ElementsAre("rare", "app"));
}

}  // namespace
}  // namespace odh::runtime
