#include <gtest/gtest.h>

#include "agents/escapes.h"
#include "agents/search_output.h"
#include "base/system.h"

namespace odh::agents {
namespace {

const std::string kTop = kSystem == System::windows ? "C:/top" : "/top";

bool is_shown(const std::string& path) {
  return !path.ends_with(".env");
}

TEST(GrepOutput, LosesHiddenFilesAndTheirCount) {
  const std::string shown = kTop + "/a:\n  Line 1: one\n  Line 2: " + kTop + "/.env:\n";
  const std::string hidden = kTop + "/.env:\n  Line 7: secret\n";
  EXPECT_EQ(filter_grep_output("Found 3 matches\n" + hidden + "\n" + shown, is_shown),
            "Found 2 matches\n" + shown);
  EXPECT_EQ(filter_grep_output("Found 1 matches\n" + hidden, is_shown), "No matches found");
  EXPECT_EQ(filter_grep_output("Found 2 matches\n" + shown, is_shown), "Found 2 matches\n" + shown);
}

TEST(GrepOutput, DropsMatchesOfNoKnownFile) {
  EXPECT_EQ(filter_grep_output("Found 1 matches\nelse:\n  Line 1: secret", is_shown),
            "No matches found");
}

TEST(GlobOutput, LosesHiddenFiles) {
  EXPECT_EQ(filter_glob_output(kTop + "/.env\n" + kTop + "/a", is_shown), kTop + "/a");
  EXPECT_EQ(filter_glob_output(kTop + "/.env", is_shown), "No files found");
}

std::string asking(const char* rules, bool is_top_level) {
  return asking_before_shell(parse_json(rules), is_top_level).dump();
}

TEST(Escapes, AreAskedAboutWhateverAllowsThem) {
  EXPECT_EQ(asking("{}", true), R"({"bash":{"*":"ask"}})");
  EXPECT_EQ(asking(R"("allow")", false), R"({"*":"allow","bash":{"*":"ask"}})");
  EXPECT_EQ(asking(R"({"bash": "ask", "b*": {"ls": "allow"}})", false),
            R"({"b*":{"ls":"allow"},"bash":{"*":"ask","ls":"ask"}})");
}

TEST(Escapes, KeepWhatIsDenied) {
  EXPECT_EQ(asking(R"({"bash": {"*": "allow", "rm *": "deny"}})", true),
            R"({"bash":{"*":"ask","rm *":"deny"}})");
  EXPECT_EQ(asking(R"({"edit": "deny"})", false), R"({"edit":"deny"})");
}

}  // namespace
}  // namespace odh::agents
