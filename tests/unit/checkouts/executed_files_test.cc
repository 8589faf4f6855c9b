#include "checkouts/executed_files.h"

#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class ExecutedFiles : public Rig {
 protected:
  void accept(bool only_first = false) {
    start();
    accept_executed_files(checkout_, scratch_.path("store"), env_, only_first);
  }
  Notices changes() const { return changed_executed_files(scratch_.path("store"), env_); }
  Strings subjects() const {
    Strings found;
    for (const Notice& notice : changes()) found.push_back(notice.subject);
    return found;
  }
};

TEST_F(ExecutedFiles, AdditionsChangesAndRemovalsAreFlaggedUntilAccepted) {
  host(
      "mkdir .vscode .idea; echo a > .envrc; echo a > .vscode/tasks.json; touch .idea/x .mcp.json");
  accept();
  inside("commit ordinary; touch .envrc; mkdir -p node_modules/x; touch node_modules/x/.envrc");
  EXPECT_THAT(subjects(), IsEmpty());
  inside(
      R"(cp -p .envrc old; echo b > .envrc; touch -r old .envrc; rm .mcp.json; echo b > .vscode/tasks.json
mkdir -p app/.opencode/node_modules; touch app/.opencode/node_modules/x.js)");
  EXPECT_THAT(subjects(), ElementsAre(".envrc", ".mcp.json", ".vscode", "app/.opencode"));
  EXPECT_THAT(text_of(changes()), HasSubstr(".vscode/tasks.json was changed"));
  accept(true);
  EXPECT_EQ(changes().size(), 4U);
  accept();
  EXPECT_THAT(subjects(), IsEmpty());
}

TEST_F(ExecutedFiles, NestedRepositoriesAreFlaggedButNotTheirOrdinaryUse) {
  host("git init -q hooked; git init -q configured; git init -q used");
  accept();
  inside(R"(git init -q new; git init -q --bare bare; touch hooked/.git/hooks/pre-commit
git -C configured config core.pager x; cd used; commit x; git remote add origin https://example.com)");
  EXPECT_THAT(subjects(),
              UnorderedElementsAre("bare", "new/.git", "hooked/.git", "configured/.git"));
}

TEST_F(ExecutedFiles, WhatTheHostsGitRunsFromTheTreeIsFlaggedButNotTheUsersOwnSettings) {
  host(
      R"(mkdir tools; touch tools/check tools/clean shared.conf; ln -s ../../tools/check .git/hooks/pre-push
git config core.hooksPath tools/hooks; git config filter.x.clean 'sh tools/clean'; git config include.path ../shared.conf)");
  accept();
  host("git config core.pager less; touch .git/hooks/post-merge");
  EXPECT_THAT(subjects(), IsEmpty());
  inside(
      "mkdir tools/hooks; for f in tools/hooks/pre-commit tools/check tools/clean shared.conf "
      "tools/other; do echo '#' > $f; done");
  EXPECT_THAT(subjects(),
              UnorderedElementsAre("shared.conf", "tools/hooks", "tools/check", "tools/clean"));
}

TEST_F(ExecutedFiles, LinksAreFollowedOnlyWithinTheCheckout) {
  host("touch real ../outside; ln -s real .envrc; ln -s ../outside .mcp.json; ln -s . .claude");
  accept();
  host("echo x > ../outside; echo x > one");
  EXPECT_THAT(subjects(), IsEmpty());
  inside("echo x > real; mkfifo .bashrc; ln -s .zshrc .zshrc; truncate -s 1T .profile");
  EXPECT_THAT(subjects(), ElementsAre(".bashrc", ".profile", ".zshrc", "real"));
}

TEST_F(ExecutedFiles, AFloodHidesNothingAtTheTopAndNamesAreSafeToPrint) {
  accept();
  inside("touch .zshrc; mkdir \033x $(seq -f a%g 80); for d in */; do touch $d.envrc; done");
  const Notices found = changes();
  EXPECT_EQ(found.front().subject, ".zshrc");
  EXPECT_EQ(found.size(), 51U);
  EXPECT_THAT(text_of(found), HasSubstr("\\x1bx/.envrc"));
}

TEST_F(ExecutedFiles, ATreeTooDeepToSearchIsFlagged) {
  accept();
  inside("name=$(printf %0250d 0); mkdir -p $(for n in $(seq 20); do printf $name/; done)");
  EXPECT_EQ(changes().size(), 1U);
  inside("rm -r 0*");
}

}  // namespace
}  // namespace odh::checkouts
