#include "environments/agent_config.h"

#include <gmock/gmock.h>

namespace odh::environments {
namespace {

using testing::ElementsAre;

SharedConfig shared(std::initializer_list<const char*> documents) {
  SharedConfig config;
  for (const char* text : documents) config.add(parse_json(text));
  return config;
}

TEST(SharedConfig, TakesChoicesButNothingThatRunsOrLiesOnTheHost) {
  const SharedConfig config = shared({R"({"model": "a/b", "plugin": ["/x"], "shell": "/x",
    "mcp": {"x": {}}, "agent": {"r": {"prompt": "{file:./p}", "description": "Why? So."}}})"});
  EXPECT_EQ(config.settings.dump(), R"({"model":"a/b","agent":{"r":{"description":"Why? So."}}})");
  EXPECT_THAT(config.withheld, ElementsAre("agent.r.prompt"));
}

TEST(SharedConfig, WithholdsAnyTextThatCouldBeALogin) {
  const SharedConfig config = shared({R"({
    "provider": {"p": {"npm": "@ai/x", "options": {
      "apiKey": "SECRET", "unheardOf": ["SECRET"], "mixed": "{env:A}SECRET", "timeout": 5,
      "baseURL": "https://me:SECRET@host/v1?key=SECRET",
      "headers": {"name": "SECRET", "Authorization": "Bearer {env:A}"}}}},
    "providers": {"p": {"settings": {"apiKey": "SECRET"}}},
    "agents": {"a": {"request": {"headers": {"X": "SECRET"}}}}})"});
  EXPECT_THAT(config.settings.dump(), testing::Not(testing::HasSubstr("SECRET")));
  EXPECT_EQ(config.settings.at("provider").at("p").dump(),
            R"({"npm":"@ai/x","options":{"timeout":5,"baseURL":"https://host/v1",)"
            R"("headers":{"Authorization":"Bearer {env:A}"}}})");
  EXPECT_EQ(config.withheld.size(), 7);
}

TEST(SharedConfig, MergesLaterFilesOverEarlierOnes) {
  EXPECT_EQ(shared({R"({"model": "a/b", "permission": {"edit": "ask", "bash": "ask"}})",
                    R"({"model": "a/c", "permission": {"bash": "deny"}})"})
                .settings.dump(),
            R"({"model":"a/c","permission":{"edit":"ask","bash":"deny"}})");
}

}  // namespace
}  // namespace odh::environments
