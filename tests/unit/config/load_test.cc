#include "config/load.h"

#include <fstream>

#include "config/files_fixture.h"

namespace odh::config::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(Files, AreChosenByFlagThenVariableThenFolder) {
  EXPECT_EQ(load(env, "", "/").file, "");
  home.write(ini_name, "server.port = 1");
  EXPECT_EQ(load(env, "", "/").port, 1);
  env.set("ODH_CONFIG", home.write("sniffed", "// c\n{\"server\": {\"port\": 2}}"));
  EXPECT_EQ(load(env, "", "/").port, 2);
  home.write("d/odh.conf", "[server]\nport = 3");
  EXPECT_EQ(load(env, "odh.conf", home.path("d")).port, 3);
  EXPECT_EQ(load(env, "~/d/odh.conf", "/").port, 3);
}

TEST_F(Files, NeverFallBackToTheDefaults) {
  EXPECT_THAT(load_refusal("none.json"), HasSubstr("does not exist"));
  EXPECT_THAT(load_refusal("."), HasSubstr("not a regular file"));
  home.write(json_name, "");
  EXPECT_THAT(load_refusal(), HasSubstr("odh.json:1: "));
  home.write(ini_name);
  EXPECT_THAT(load_refusal(), HasSubstr("both"));
}

TEST_F(Files, AreCachedButNeverStale) {
  Cache cache;
  const auto get = [&] { return cache.get(env, "", "/"); };
  const auto defaults = get();
  EXPECT_EQ(get(), defaults);
  home.write(ini_name);
  for (int port = 1000; port < 1200; ++port) {
    std::ofstream(home.path(ini_name)) << "server.port = " << port;
    ASSERT_EQ(get()->port, port);
  }
  const auto before = get();
  env.set("UNRELATED", "x");
  EXPECT_EQ(get(), before);
  env.set("https_proxy", "http://p:1");
  EXPECT_EQ(get()->sandbox.upstream_proxy, "http://p:1");
  home.write(ini_name, "broken");
  EXPECT_THROW(get(), UsageError);
  std::filesystem::remove(home.path(ini_name));
  EXPECT_EQ(get()->port, 7777);
}

TEST_F(Files, OfAProjectSayWhichKeysTheySet) {
  EXPECT_FALSE(load_project(home.path("w"), home.path()));
  home.write("w/.odh.json", R"({"sandbox": {"deny_read": ["~/a"], "limits": {"processes": 0}}})");
  const ProjectFile project = load_project(home.path("w"), "/h").value();
  EXPECT_THAT(values(project.sandbox.deny_read), ElementsAre("/h/a"));
  EXPECT_TRUE(project.sets("sandbox.deny_read") && project.sets("sandbox.limits.processes"));
  EXPECT_FALSE(project.sets("sandbox.domains"));
}

TEST_F(Files, OfAProjectAreHostile) {
  const std::pair<std::string, const char*> cases[] = {
      {R"({"plugins": {"dirs": ["."]}})", "only set \"sandbox\""},
      {R"({"environments": {"host_ports": [22]}})", "only set \"sandbox\""},
      {R"({"project": {"a": {"path": "."}}})", "only set \"sandbox\""},
      {R"({"projects": {"roots": ["/"]}})", "only set \"sandbox\""},
      {R"({"plugin": {}})", "only set \"sandbox\""},
      {R"({"sandbox": {"\u001b[2J": 1}})", "\\x1b[2J"},
      {"[]", "must be a section"},
      {std::string(100, '['), "nesting"},
      {std::string(70000, ' '), "larger than the limit"}};
  for (const auto& [text, advice] : cases) {
    home.write("w/.odh.json", text);
    EXPECT_THAT(project_refusal(), HasSubstr(advice));
  }
}

}  // namespace
}  // namespace odh::config::testing
