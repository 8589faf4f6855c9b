#include "checkouts/away_rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST_F(Away, FilesFollowCommitsAndSwitchesAndOtherChangesStay) {
  send();
  host("echo mine >> two; git branch unsent $(git commit-tree -m x @^{tree})");
  inside("git rm -q one; mkdir one; commit one/x; git commit -qam gone --allow-empty; git tag t");
  exchange();
  EXPECT_EQ(host("cat one/x; git tag; git status --porcelain"), "one/x\nt\n M two");
  inside("echo theirs >> one/x; git rev-parse unsent");
  host("git commit -qam mine; git branch -D unsent");
  exchange();
  EXPECT_EQ(inside("cat two; git status --porcelain; git branch"), "two\nmine\n M one/x\n* main");
  inside("git switch -qc topic; git commit -qam theirs");
  expect_in_step();
  host("git switch -q main");
  expect_in_step();
}

TEST_F(Away, NothingOfTheUsersIsReplaced) {
  host("echo '*.env' > .git/info/exclude");
  send();
  const std::pair<std::string, std::string> cases[] = {
      {"one", "one"}, {"new", "new"}, {"a.env", "a.env"}, {"b.env", "b.env/x"}, {"c/d.env", "c"}};
  for (const auto& [mine, theirs] : cases) {
    const std::string write = "write() { mkdir -p $(dirname $1); echo $2 > $1; }; write ";
    host(write + mine + " mine");
    inside(write + theirs + " theirs; git add -f .; git commit -qm x");
    exchange();
    EXPECT_THAT(notices(), HasSubstr("would replace your " + mine));
    EXPECT_EQ(host("cat " + mine + "; git show " + kept("main") + ":" + theirs), "mine\ntheirs");
    host("rm " + mine);
    EXPECT_EQ(away().unsaved(run_), "");
    expect_in_step();
  }
}

TEST_F(Away, NorIsAFileThatGitStatusDoesNotShow) {
  send();
  host("echo vendor > .git/info/exclude; git init -q vendor; echo mine > vendor/x");
  inside("mkdir vendor; commit vendor/x");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("would replace your vendor/x"));
  inside("git reset -q --hard @~; commit one");
  for (const std::string flag : {"assume-unchanged", "skip-worktree"}) {
    host("git update-index --" + flag + " one; echo mine > one");
    EXPECT_EQ(away().unsaved(run_), "");
    EXPECT_THAT(notices(), HasSubstr("was not brought home"));
    EXPECT_EQ(host("cat one vendor/x; git update-index --no-" + flag + " one"), "mine\nmine");
  }
}

TEST_F(Away, WritesThroughNoLinkAndRunsNothing) {
  host(R"(mkdir $TOP/outside; ln -s $TOP/outside mine; git config filter.f.smudge "touch $TOP/ran"
    git config core.hooksPath hooks)");
  send();
  inside(R"(ln -s ../outside link; echo '* filter=f' > .gitattributes; git add .; commit three)");
  inside("git commit -qm link");
  exchange();
  inside("rm link; mkdir link; touch link/x; git add -A; git commit -qm folder");
  exchange();
  host("test -f link/x; test ! -L link");
  inside("mkdir mine; commit mine/x");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("would replace your mine"));
  EXPECT_EQ(host("test ! -e $TOP/ran; ls $TOP/outside"), "");
}

TEST_F(Away, ANewSubmoduleOrAForgedGitFolderStaysOut) {
  send();
  const std::string head = host("git rev-parse HEAD");
  inside("git update-index --add --cacheinfo 160000," + head + ",sub; git commit -qm sub");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("adds the submodule sub"));
  inside(R"(git update-ref HEAD $(git commit-tree -p @~ -m x \
    $(printf '040000 tree %s\t.git\n' $(git rev-parse @~^{tree}) | git mktree)))");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("could not be fetched"));
  EXPECT_EQ(host("test ! -e .git/one; git rev-parse HEAD"), head);
  EXPECT_THAT(away().unsaved(run_), HasSubstr("not on the host: main"));
}

TEST_F(Away, OneFileNamedManyTimesDoesNotFillTheDisk) {
  send();
  inside(R"sh(id=$(head -c 10000000 /dev/zero | git hash-object -w --stdin)
    seq 900 | sed "s/^/100644 $id\t/" | git update-index --index-info; git commit -qm many)sh");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("more than 8 GiB"));
  EXPECT_EQ(host("ls | xargs"), "one two");
}

TEST_F(Away, DivergedWorkAndStashesAreKept) {
  send();
  inside("commit theirs; echo s >> one; git stash -q");
  host("commit ours");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("diverged"));
  EXPECT_EQ(inside("git show host/main:ours"), "ours");
  host("git for-each-ref | grep /stash-; git merge -q " + kept("main"));
  expect_in_step();
}

TEST_F(Away, TheUsersCommitWaitsForUncommittedWorkThere) {
  send();
  inside("echo theirs >> one");
  host("commit one");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("did not reach the environment"));
  EXPECT_EQ(inside("cat one; git checkout -q one"), "one\ntheirs");
  EXPECT_EQ(away().unsaved(run_), "");
  expect_in_step();
}

TEST_F(Away, GoesOnFromFilesThatHadArrived) {
  send();
  inside("commit one; commit new; git rm -q two; git commit -qm gone");
  host("echo one >> one; echo new > new; rm two");
  expect_in_step();
}

TEST_F(Away, ALinkThatBreaksAtAnyStepLosesNothing) {
  send();
  for (int step = 1, whole = 0; whole == 0; ++step) {
    const std::string name = "f" + std::to_string(step);
    host("commit " + name);
    inside("git branch " + name + " $(git commit-tree -p @ -m " + name + " @^{tree})");
    breaks_after_ = runs_inside_ + step;
    try {
      exchange();
      whole = step;
      EXPECT_GT(whole, 5);
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "unreachable");
    }
    breaks_after_ = -1;
    expect_in_step();
    EXPECT_EQ(host("git log -1 --format=%s refs/heads/" + name), inside("cat " + name));
  }
}

TEST_F(Away, UncommittedWorkIsSnapshottedCountedAndCommitted) {
  EXPECT_EQ(away().unsaved(), "");
  send();
  EXPECT_EQ(away().snapshot(run_), host("git rev-parse HEAD"));
  inside("echo more >> one; rm two; echo n > new; echo log > .gitignore; touch log; git init -q n");
  const std::string status = inside("git status --porcelain"), id = away().snapshot(run_);
  EXPECT_EQ(inside("git status --porcelain; rm -rf n"), status);
  EXPECT_EQ(host("git gc -q --prune=now; git ls-tree --name-only " + id + " | xargs"),
            ".gitignore new one");
  EXPECT_EQ(away().last_snapshot(), id);
  EXPECT_THAT(away().unsaved(), HasSubstr("cannot tell"));
  away().before_stop(run_);
  EXPECT_THAT(away().unsaved(), HasSubstr("uncommitted changes: one and 3 more"));

  const std::string tip = away().commit(run_, "Keep it");
  EXPECT_EQ(host("git log -1 --format='%H %an %s'; cat new"), tip + " Ada Keep it\nn");
  EXPECT_EQ(away().last_snapshot(), tip);
  expect_in_step();
  away().before_stop(run_);
  EXPECT_EQ(away().unsaved(), "");
  send();
  EXPECT_THAT(away().unsaved(), HasSubstr("cannot tell"));
  breaks_after_ = runs_inside_;
  EXPECT_THAT(away().unsaved(run_), HasSubstr("unreachable"));
  away().release();
  EXPECT_EQ(host("git for-each-ref refs/odh"), "");
}

TEST_F(Away, ACommitThatCannotComeHomeSaysWhy) {
  send();
  inside("echo theirs >> one");
  host("echo mine >> one");
  EXPECT_THAT([&] { away().commit(run_, "x"); },
              ThrowsMessage<Error>(HasSubstr("would replace your one")));
  host("echo 'key filter=crypt' > .gitattributes; git config --global filter.crypt.clean rev");
  inside("echo secret > key");
  EXPECT_THAT([&] { away().commit(run_, "x"); },
              ThrowsMessage<Error>(HasSubstr("key must go through git's filter crypt")));
}

}  // namespace
}  // namespace odh::checkouts
