#include "devcontainer/variables.h"

#include <gtest/gtest.h>

namespace odh::devcontainer {
namespace {

Variables variables() {
  return {Environment({"A=1", "EMPTY=", "NESTED=${localEnv:A}"}), "/home/me/app", "/work/in/",
          "id7"};
}

TEST(Variables, ReplacesEachKind) {
  const std::pair<const char*, const char*> cases[] = {
      {"${localEnv:A}${env:A}", "11"},
      {"<${localEnv:UNSET}>", "<>"},
      {"${localEnv:UNSET:image:tag}", "image:tag"},
      {"<${localEnv:EMPTY:fallback}>", "<>"},
      {"${localWorkspaceFolder} ${localWorkspaceFolderBasename}", "/home/me/app app"},
      {"${containerWorkspaceFolder} ${containerWorkspaceFolderBasename}", "/work/in/ in"},
      {"v-${devcontainerId}", "v-id7"},
      {"${localEnv:NESTED}", "${localEnv:A}"},
      {"${containerEnv:A} ${PATH} $A ${localEnv:A", "${containerEnv:A} ${PATH} $A ${localEnv:A"},
      {"${open\n${env:A}", "${open\n1"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(variables().replace(text), expected);
}

TEST(Variables, ReplacesValuesAndNotKeys) {
  const Json value = parse_json(R"({"${env:K}": ["${env:Z}", {"b": "${localEnv:A:x}"}, 3]})");
  EXPECT_EQ(variables().replace(value).dump(), R"({"${env:K}":["",{"b":"1"},3]})");
  EXPECT_EQ(host_variables_in(value), (Strings{"A", "Z"}));
}

TEST(Variables, CanLeaveTheHostUnread) {
  Variables unread = variables();
  unread.reads_host = false;
  EXPECT_EQ(unread.replace("${env:A} ${devcontainerId}"), "${env:A} id7");
}

TEST(Variables, ReadsTheContainersOnlyWhenAsked) {
  EXPECT_EQ(with_container_env("${containerEnv:P}:${containerEnv:Q:q}:${env:P}", {{"P", "p"}}),
            "p:q:${env:P}");
}

}  // namespace
}  // namespace odh::devcontainer
