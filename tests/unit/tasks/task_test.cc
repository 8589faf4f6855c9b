#include "tasks/task.h"

#include <gtest/gtest.h>

#include "checkouts/refs.h"

namespace odh::tasks {
namespace {

TEST(Task, ABranchIsValidWhateverTheTitle) {
  EXPECT_EQ(branch_name("Fix the login, please!", "ab12", 2), "task-fix-the-login-please-ab12-2");
  for (const std::string& title :
       Strings{"", "../../x.lock", "--force @{u}", "日本語", std::string(500, 'a')}) {
    const std::string name = branch_name(title, "ab12", 1);
    EXPECT_TRUE(checkouts::is_ref_name("refs/heads/" + name)) << name;
    EXPECT_LT(name.size(), 48U);
  }
}

TEST(Task, ATitleIsCutBetweenCharacters) {
  std::string whole;
  for (int n = 0; n < 72; ++n) whole += "é";
  EXPECT_EQ(Task{.prompt = whole + "\nmore"}.title(), whole);
  EXPECT_EQ(Task{.prompt = whole + "é"}.title(), whole + "…");
}

TEST(Task, APromptIsTheSameHoweverItWasSaved) {
  EXPECT_EQ(clean_prompt("\xEF\xBB\xBFone\r\n\r\n  two\r\n"), "one\n\n  two");
  EXPECT_THROW(clean_prompt(" \r\n"), UsageError);
  EXPECT_THROW(clean_prompt(std::string("a\0b", 3)), UsageError);
  EXPECT_THROW(clean_prompt(std::string(300'000, 'a')), UsageError);
}

}  // namespace
}  // namespace odh::tasks
