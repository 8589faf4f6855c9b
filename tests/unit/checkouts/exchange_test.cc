#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;

class Exchanging : public Rig {
 protected:
  void SetUp() override { start(); }
  void after_inside(const std::string& script) {
    inside(script);
    exchange();
  }
  void after_host(const std::string& script) {
    host(script);
    exchange();
  }
  std::string subject(const std::string& ref) { return host("git log -1 --format=%s " + ref); }
};

TEST_F(Exchanging, CommitsBranchesAndTagsComeHome) {
  after_inside(
      "commit three; git rm -q one; git commit -qm four; git branch a/b; git tag -am v1 v1");
  EXPECT_EQ(
      host("git log -1 --format='%s %an' a/b; git describe; git rev-parse -q main@{1} >/dev/null"),
      "four Ada\nv1");
  expect_in_step();
}

TEST_F(Exchanging, ManyObjectsArriveAsAPack) {
  after_inside("for n in $(seq 150); do echo $n > f$n; done; git add .; git commit -qm many");
  EXPECT_THAT(host("git count-objects -v"), HasSubstr("packs: 1"));
  expect_in_step();
}

TEST_F(Exchanging, TheUsersCommitsAndRefsGoInAndLeaveWhatIsStaged) {
  inside("echo x > staged; git add staged");
  after_host(
      "commit three; git branch old; git tag v1; git update-ref refs/remotes/origin/main HEAD");
  EXPECT_EQ(inside("git status -s; git log --no-walk --format=%s old v1 origin/main HEAD"),
            "A  staged\nthree");
  after_host("git rm -q one; git commit -qm removed");
  EXPECT_EQ(inside("git status -s") + notices(), "A  staged");
  after_host("git branch -qD old; git commit -q --amend -m amended");
  EXPECT_EQ(inside("git branch; git log -1 --format=%s"), "* main\namended");
}

TEST_F(Exchanging, ThereIsNewsOnlyAfterAMove) {
  settle();
  EXPECT_EQ(runs_inside_, 0);
  for (const char* script :
       {"commit three", "git branch a/b", "git branch a/c", "git switch -q a/c"}) {
    inside(script);
    EXPECT_TRUE(git().has_news()) << script;
    settle();
  }
  host("git tag v1");
  EXPECT_TRUE(git().has_news());
}

TEST_F(Exchanging, TheEnvironmentMayRewriteOnlyItsOwnCommits) {
  after_inside("commit three; commit four");
  after_inside("git commit -q --amend -m amended");
  expect_in_step();
  after_inside("git reset -q --hard HEAD~2");
  expect_in_step();
  after_inside("git commit -q --amend -m stolen");
  EXPECT_EQ(subject("main"), "two");
  EXPECT_EQ(subject(kept("main")), "stolen");
  EXPECT_THAT(notices(), HasSubstr(kept("main")));
  EXPECT_EQ(git().unsaved(), "");
}

TEST_F(Exchanging, ItsOwnBranchMayBeRebasedUntilTheUserCommitsOnIt) {
  after_inside("git switch -qc topic; commit mine; git switch -q main; commit three");
  after_inside("git rebase -q main topic");
  expect_in_step();
  after_host("commit users");
  after_inside("git rebase -q --onto main~ main");
  EXPECT_THAT(notices(), HasSubstr("replace work of yours"));
  EXPECT_EQ(host("git rev-list --count topic"), "5");
}

TEST_F(Exchanging, ADivergedBranchIsKeptUntilEitherSideJoinsIt) {
  for (const bool by_user : {true, false}) {
    host("commit users");
    after_inside("commit agents");
    EXPECT_EQ(subject("main") + subject(kept("main")), "usersagents");
    EXPECT_THAT(notices(), HasSubstr("diverged"));
    settle();
    by_user ? after_host("git stash -qu; git merge -q " + kept("main"))
            : after_inside("git stash -qu; git rebase -q host/main; git stash drop -q");
    expect_in_step();
    EXPECT_EQ(host("git for-each-ref " + kept("main")), "");
  }
}

TEST_F(Exchanging, ACommitThatTheUserTookBackDoesNotReturn) {
  host("git reset -q --soft HEAD~");
  after_inside("commit three");
  EXPECT_EQ(subject("main") + subject(kept("main")), "onethree");
}

TEST_F(Exchanging, EachSideFollowsTheOthersSwitches) {
  for (const char* script :
       {"git switch -qc topic; commit three", "git switch -q main", "git switch -q --detach topic",
        "commit four", "git commit -q --amend -m five", "git switch -qc new",
        "git branch -m renamed"}) {
    SCOPED_TRACE(script);
    after_inside(script);
    expect_in_step();
  }
  EXPECT_EQ(host("git branch --format='%(refname:short)'"), "main\nrenamed\ntopic");
  for (const char* script :
       {"git switch -q main", "git switch -qc mine; commit six", "git switch -q --detach topic"}) {
    SCOPED_TRACE(script);
    after_host(script);
    expect_in_step();
  }
}

TEST_F(Exchanging, CommitsOnNoBranchAreLostOnNeitherSide) {
  after_host("git switch -q --detach; commit users");
  after_inside("git switch -q main");
  EXPECT_EQ(subject("HEAD"), "users");
  EXPECT_THAT(notices(), HasSubstr("on no branch"));
  after_host("git switch -qf main");
  inside("git switch -q --detach; commit agents");
  after_host("git switch -qc other");
  EXPECT_EQ(subject(kept("HEAD")), "agents");
  EXPECT_THAT(notices(), HasSubstr(kept("HEAD")));
  after_host("git update-ref -d " + kept("HEAD"));
  EXPECT_EQ(notices(), "");
}

TEST_F(Exchanging, WhatTheUserHasStagedStaysStaged) {
  after_host("echo x > staged; echo staged > one; git add staged one");
  after_inside("commit three");
  EXPECT_EQ(host("git log -1 --format=%s; git status -s"), "three\nM  one\nA  staged");
  after_inside("commit one");
  EXPECT_EQ(host("git log -1 --format=%s; git show :one"), "three\nstaged");
  EXPECT_THAT(notices(), HasSubstr("you have staged"));
  after_host("git reset -q; rm staged");
  EXPECT_EQ(subject("HEAD"), "one");
  expect_in_step();
}

TEST_F(Exchanging, WhatTheEnvironmentHadStagedIsKeptWhenTheUserCommitsOverIt) {
  inside("echo staged > one; git add one");
  after_host("commit one");
  EXPECT_EQ(inside("git status -s; git log -1 --format=%s"), "one");
  EXPECT_THAT(notices(), HasSubstr("had staged"));
  EXPECT_EQ(
      host("git show $(git for-each-ref --format='%(refname)' '" + kept("staged*") + "'):one"),
      "staged");
}

TEST_F(Exchanging, AStagedFileSurvivesAFolderOfItsNameOnEitherSide) {
  after_host("echo staged > a; git add a");
  after_inside("rm a; mkdir a; commit a/file");
  EXPECT_EQ(host("git show :a"), "staged");
  EXPECT_THAT(notices(), HasSubstr("you have staged"));
  after_host("git reset -q");
  inside("echo staged > b; git add b");
  after_host("rm b; mkdir b; commit b/file");
  EXPECT_EQ(inside("git status -s"), "");
  EXPECT_THAT(notices(), HasSubstr("had staged"));
}

TEST_F(Exchanging, WhatTheUserUnstagesIsNotCommittedInside) {
  host("rm -r ../store; echo draft > one; git add one");
  start();
  after_host("git reset -q --hard");
  expect_in_step();
}

TEST_F(Exchanging, ARebaseOnTheHostIsLeftAlone) {
  after_host("GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi HEAD~");
  EXPECT_EQ(inside("git branch --show-current"), "main");
  after_inside("commit three");
  EXPECT_EQ(subject("main") + subject("HEAD") + subject(kept("main")), "twotwothree");
  after_host("git rebase --abort");
  expect_in_step();
}

TEST_F(Exchanging, ARebaseInsideShowsOnlyWhenItEnds) {
  after_inside("commit three");
  after_inside(
      "GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi HEAD~; git commit -q --amend -m "
      "edited");
  EXPECT_EQ(host("git branch --show-current") + subject("HEAD") + notices(), "mainthree");
  EXPECT_THAT(git().unsaved(), HasSubstr("HEAD"));
  after_inside("git rebase --continue");
  expect_in_step();
}

TEST_F(Exchanging, ABranchOfAnotherWorktreeStaysPut) {
  after_host("git worktree add -q ../linked");
  after_inside("git switch -q linked; commit three");
  EXPECT_EQ(host("git branch --show-current; git -C ../linked status -s") + subject("linked"),
            "maintwo");
  EXPECT_THAT(notices(), HasSubstr("another worktree"));
  settle();
  host("git -C ../linked switch -q --detach");
  settle();
  expect_in_step();
}

TEST_F(Exchanging, TheUsersBranchesAndTagsCannotBeRemovedMovedOrImitated) {
  after_host("git branch mine; git tag v1; git tag v2; git update-ref refs/remotes/origin/x HEAD");
  after_inside("git branch own $(git commit-tree -m own HEAD^{tree})");
  const std::string look = "git for-each-ref refs/heads refs/tags refs/remotes refs/replace";
  const std::string before = host(look);
  after_inside(R"(git branch -qD mine own; git tag -d v1; git tag -f v2 HEAD~
git branch origin/x HEAD~; git branch mine/below; git update-ref refs/remotes/origin/x HEAD~; git replace HEAD HEAD~
git tag main v2)");
  EXPECT_EQ(host(look), before);
  EXPECT_EQ(subject(kept("v2")), "one");
}

TEST_F(Exchanging, StashesAreKeptOnTheHost) {
  inside("echo a > one; git stash -q; echo b > one; git stash -q");
  EXPECT_THAT(git().unsaved(), HasSubstr("stash"));
  exchange();
  EXPECT_EQ(git().unsaved(), "");
  EXPECT_EQ(host("git stash list; git for-each-ref '" + kept("stash*") + "' | wc -l"), "2");
}

TEST_F(Exchanging, ALockedIndexOnlyDelays) {
  host("touch .git/index.lock");
  after_inside("commit three");
  EXPECT_THAT(notices(), HasSubstr("index.lock"));
  after_host("rm .git/index.lock");
  expect_in_step();
}

TEST_F(Exchanging, NoOtherLockLeavesTheIndexBehindItsBranch) {
  for (const std::string name : {"packed-refs", "HEAD", "refs/heads/main"}) {
    SCOPED_TRACE(name);
    host("touch .git/" + name + ".lock");
    after_inside("commit three");
    EXPECT_EQ(host("git diff --cached"), "");
    after_host("rm .git/" + name + ".lock");
    expect_in_step();
  }
}

TEST_F(Exchanging, AGitThatKeepsFailingInsideIsNotAskedAgainAndAgain) {
  host("commit three");
  for (int n = 0; n < 2; ++n) {
    git().exchange([&](const Strings&, int, int, int, int) {
      inside("touch .git/index.lock; rm .git/index.lock");
      return 1;
    });
  }
  EXPECT_THAT(notices(), HasSubstr("did not reach"));
  EXPECT_FALSE(git().has_news());
  exchange();
  expect_in_step();
}

TEST_F(Exchanging, TheHostsGcRemovesNothingThatIsLent) {
  const std::string prune = "git reflog expire --expire=now --all; git gc -q --prune=now";
  const std::string old = host("git rev-parse HEAD");
  host("git reset -q --hard HEAD~; " + prune);
  inside("git fsck --strict; commit three");
  exchange();
  after_host(prune);
  EXPECT_EQ(inside("git fsck --strict; git log --format=%s"), "three\ntwo\none");
  git().release();
  EXPECT_EQ(host("git for-each-ref --format='%(refname)'"), "refs/heads/main\n" + kept("main"));
  EXPECT_EQ(host(prune + "; git rev-parse " + kept("main") + "~"), old);
}

TEST_F(Exchanging, PinsDoNotPileUpAndANewContainerKeepsItsWork) {
  after_inside("commit three");
  after_host("commit four");
  inside("commit five");
  EXPECT_THAT(git().unsaved(), HasSubstr("main"));
  start();
  exchange();
  EXPECT_EQ(host("git for-each-ref --format='%(subject)' refs/odh"), "five");
}

}  // namespace
}  // namespace odh::checkouts
