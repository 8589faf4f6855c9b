#include "config/example.h"
#include "protocol/rendezvous.h"
#include "setup/home.h"

namespace odh::setup {
namespace {

using ::testing::IsEmpty;

constexpr const char* kFile = ".config/opencode/opencode.json";
constexpr const char* kCommented = ".config/opencode/opencode.jsonc";
constexpr const char* kOwnConfig = ".config/opendevhub/odh.json";

class OpenCode : public Home {
 protected:
  /// The value of `key` in tool mode. Also checks repeats, the other mode and undo.
  std::string in_tool_mode(const std::string& key, const std::string& rules) {
    const std::string before = "{\n  \"" + key + "\": " + rules + " // mine\n}\n";
    home.write(kFile, before);
    set_up_opencode(context, "tool");
    std::string result = json(kFile).at(key).dump();
    EXPECT_THAT(set_up_opencode(context, "").changed, IsEmpty()) << rules;
    set_up_opencode(context, "wrap");
    EXPECT_EQ(json(kFile).at(key).dump(), parse_json(rules).dump());
    set_up_opencode(context, "tool");
    undo_opencode(context);
    EXPECT_EQ(text(kFile), before);
    return result;
  }
};

TEST_F(OpenCode, KeepsTheUsersShellThroughBothModes) {
  const std::string before = R"({"shell": "/bin/zsh", "plugin": ["other"]})";
  home.write(kFile, before);
  EXPECT_EQ(set_up_opencode(context, "").mode, "wrap");
  EXPECT_EQ(json(kFile).at("shell").as_string(), protocol::agent_shell());
  EXPECT_EQ(json(kFile).at("plugin").dump(),
            R"(["other",["/opt/odh/share/odh/opencode",{"mode":"wrap","shell":"/bin/zsh"}]])");
  EXPECT_THAT(set_up_opencode(context, "").changed, IsEmpty());
  set_up_opencode(context, "tool");
  EXPECT_EQ(json(kFile).at("shell").as_string(), "/bin/zsh");
  set_up_opencode(context, "wrap");
  undo_opencode(context);
  EXPECT_EQ(text(kFile), before);
}

TEST_F(OpenCode, EditsTheFileThatDecidesEachKey) {
  const std::string plain = R"({"plugins": [{"package": "other"}]})", commented = "// a\n{}";
  home.write(kFile, plain);
  home.write(kCommented, commented);
  set_up_opencode(context, "wrap");
  EXPECT_EQ(json(kFile).at("plugins").as_array().back().dump(),
            R"({"package":"/opt/odh/share/odh/opencode","options":{"mode":"wrap"}})");
  EXPECT_EQ(json(kCommented).as_object().size(), 1U);
  undo_opencode(context);
  EXPECT_EQ(text(kFile), plain);
  EXPECT_EQ(text(kCommented), commented);
}

TEST_F(OpenCode, TakesOverThePackagesEntryAndGivesItBack) {
  const std::string before = R"({"plugin": [["opencode-odh@1", {"sandbox": "srt"}]]})";
  home.write(kFile, before);
  set_up_opencode(context, "wrap");
  EXPECT_EQ(json(kFile).at("plugin").dump(),
            R"([["/opt/odh/share/odh/opencode",{"sandbox":"srt","mode":"wrap"}]])");
  undo_opencode(context);
  EXPECT_EQ(text(kFile), before);
}

TEST_F(OpenCode, IsUndoneWithoutAJournal) {
  home.write(kFile, R"({"shell": "/bin/zsh"})");
  set_up_opencode(context, "wrap");
  std::filesystem::remove(context.journal("opencode"));
  undo_opencode(context);
  EXPECT_EQ(json(kFile).dump(), R"({"shell":"/bin/zsh","plugin":[]})");
}

TEST_F(OpenCode, ToolModeAsksForEscapesAndKeepsTheUsersPatterns) {
  EXPECT_EQ(in_tool_mode("permission", R"("allow")"),
            R"({"*":"allow","bash":"ask","bash_sandboxed":"allow"})");
  EXPECT_EQ(in_tool_mode("permission", R"({"bash": "deny"})"),
            R"({"bash":"deny","bash_sandboxed":"allow"})");
  EXPECT_EQ(in_tool_mode("permission", R"({"bash": {"*": "deny", "git *": "allow"}})"),
            R"({"bash":{"*":"deny","git *":"ask"},"bash_sandboxed":{"*":"deny","git *":"allow"}})");
  EXPECT_THROW(in_tool_mode("permission", R"({"bash": "ask", "*": "allow"})"), UsageError);
  EXPECT_EQ(in_tool_mode("permission", R"({"bash": "allow", "*": "deny"})"),
            R"({"bash":"ask","*":"deny","bash_sandboxed":"allow"})");
  EXPECT_EQ(in_tool_mode("permission", R"({"bash": {"ls *": "allow"}})"),
            R"({"bash":{"*":"ask","ls *":"ask"},"bash_sandboxed":"allow"})");
  EXPECT_EQ(in_tool_mode("permission", R"({"bash": {"a *": "deny", "a b": "allow", "c": "ask"}})"),
            R"({"bash":{"*":"ask","a *":"deny","a b":"ask","c":"ask"},)"
            R"("bash_sandboxed":{"*":"allow","a *":"deny","a b":"allow","c":"ask"}})");
}

TEST_F(OpenCode, ToolModeDoesTheSameToAListOfRules) {
  // The user's rules are those of "Shell" and "*".
  const auto list = [](const Strings& rules) {
    Json::Array items;
    for (const std::string& rule : rules) {
      const std::string lower = to_lower(rule);
      const auto part = split(lower, ':');
      Json::Object item = {{"action", std::string(part[0])}, {"resource", std::string(part[1])}};
      item.emplace(rule.starts_with("Shell") || rule.starts_with('*') ? item.end() : item.begin(),
                   "effect", std::string(part[2]));
      items.emplace_back(item);
    }
    return Json(items).dump();
  };
  EXPECT_EQ(
      in_tool_mode("permissions", list({"Shell:a *:deny", "Shell:a b:allow"})),
      list({"shell:*:ask", "Shell:a *:deny", "Shell:a b:allow", "shell:a b:ask",
            "bash_sandboxed:*:allow", "bash_sandboxed:a *:deny", "bash_sandboxed:a b:allow"}));
  EXPECT_EQ(in_tool_mode("permissions", list({"Shell:*:ask", "*:*:allow"})),
            list({"Shell:*:ask", "*:*:allow", "shell:*:ask", "bash_sandboxed:*:allow"}));
}

TEST_F(Home, GetsAConfigThatSetsNothingAndGoesUnlessEdited) {
  Outcome outcome;
  add_own_config(context, outcome);
  EXPECT_EQ(json(kOwnConfig).dump(), "{}");
  EXPECT_THAT(text(kOwnConfig), ::testing::HasSubstr(R"(// "on_failure": "refuse")"));
  remove_own_config(context, outcome);
  EXPECT_EQ(text(kOwnConfig), "missing");

  home.write(kOwnConfig, config::commented_example(false) + "// mine");
  add_own_config(context, outcome);
  remove_own_config(context, outcome);
  EXPECT_EQ(text(kOwnConfig), config::commented_example(false) + "// mine");
}

}  // namespace
}  // namespace odh::setup
