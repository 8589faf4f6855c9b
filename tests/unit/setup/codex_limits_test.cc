#include "setup/codex_limits.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "scratch.h"

namespace odh::setup {
namespace {

TEST(CodexLimits, FindEveryCommandOfAScript) {
  const std::vector<Strings> expected = {{"a", "b c", ""}, {"d", "it's;"}, {"e", "f g"},
                                         {"fi"},           {"h", "$"},     {"i"}};
  EXPECT_EQ(simple_commands("a 'b c' \"\" && X=1 d \"it's;\" # no\nif e f\\ g; fi | h $(i)"),
            expected);
}

TEST(CodexLimits, SeeACommandWhereverItStands) {
  for (const char* script :
       {"cat <<'E' >x\nit's\nE\ngit push", "bash -lc 'true; git push'", "echo \"a $(git push) b\"",
        "git push>log", "time env A=1 git push", "echo $((1 << 2))\ngit push\n"}) {
    const std::vector<Strings> found = simple_commands(script);
    EXPECT_EQ(std::ranges::count(found, Strings{"git", "push"}), 1) << script;
  }
  EXPECT_EQ(simple_commands("cat <<E\ngit push\nE"), std::vector<Strings>{{"cat"}});
}

TEST(CodexLimits, ComeFromTheLatestTurnAndNotFromWhatAToolPrinted) {
  const auto turn = [](const std::string& mode, const std::string& approval) {
    return R"({"type":"turn_context","payload":{"sandbox_policy":{"type":")" + mode +
           R"("},"approval_policy":")" + approval + "\"}}";
  };
  const testing::Scratch folder;
  const std::string loose = turn("workspace-write", "never");
  const CodexTurn latest =
      codex_turn(folder.write("a", loose + "\n" + turn("read-only", "untrusted") + "\n" +
                                       R"({"type":"response_item","payload":)" + loose + "}\n"));
  EXPECT_EQ(latest.access, "read");
  EXPECT_TRUE(latest.asks_always);
  EXPECT_EQ(codex_turn(folder.write("b", loose)).access, "write");
  EXPECT_EQ(codex_turn(folder.path("missing")).access, "unknown");
}

}  // namespace
}  // namespace odh::setup
