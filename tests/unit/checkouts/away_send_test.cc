#include <future>
#include <thread>

#include "base/memory_file.h"
#include "checkouts/away_rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST_F(Away, SendsTheBranchWithHistoryAndIdentityButNoSecret) {
  host(R"(mkdir d; echo x > d/run; chmod +x d/run; ln -s ../one d/link; git add d; git commit -qm d
    git tag -a v1 -m v1; git remote add origin https://ada:token@example.com/r
    git config alias.x '!token'; git worktree add -q ../tree; echo .env > .git/info/exclude
    echo token > ../tree/.env)");
  EXPECT_EQ(send("tree"), "");
  EXPECT_EQ(inside("git fsck --strict; ! grep -r token .; test -x d/run; cat d/link; "
                   "git config user.name; git describe; git rev-list --count main; ls -A | xargs"),
            "one\nAda\nv1\n3\n.git d one two");
  expect_in_step();
}

TEST_F(Away, SaysThatUncommittedChangesStay) {
  host("echo more >> one");
  EXPECT_THAT(send(), HasSubstr("uncommitted changes stay"));
  EXPECT_EQ(inside("cat one"), "one");
}

TEST_F(Away, NeverFillsTwice) {
  send();
  inside("echo work >> one");
  send();
  inside("rm -rf .git");
  EXPECT_THAT([&] { send(); }, ThrowsMessage<Error>(HasSubstr("is in the way")));
  EXPECT_EQ(inside("cat one; ls -A | xargs"), "one\nwork\none two");
}

TEST_F(Away, AParcelThatIsCutShortLeavesNothing) {
  const RunInside whole = run_;
  run_ = [&](const Strings& argv, int in, int out, int err, int ms) {
    return whole(argv, in < 0 ? -1 : memory_file(read_up_to(in, 700)).get(), out, err, ms);
  };
  EXPECT_THAT([&] { send(); }, ThrowsMessage<Error>(HasSubstr("did not arrive whole")));
  EXPECT_EQ(inside("ls -A; mkdir .odh-arriving-old"), "");
  run_ = whole;
  host("commit three");
  send();
  EXPECT_EQ(inside("ls -A | xargs"), ".git one three two");
  expect_in_step();
}

TEST_F(Away, GoesOnWhenTheLastStepOfSendingWasInterrupted) {
  breaks_after_ = 2;
  EXPECT_THROW(send(), Error);
  breaks_after_ = -1;
  inside("mkdir .odh-arrived; mv .git two .odh-arrived");
  host("commit three");
  send();
  expect_in_step();
}

TEST_F(Away, AdoptsAWorkspaceWhoseRecordsAreLost) {
  send();
  inside("commit theirs");
  host("rm -r $TOP/store");
  send();
  expect_in_step();
  host("test -f theirs");
}

TEST_F(Away, RefusesAFolderThatIsNoRepository) {
  away().check();
  host("rm -rf .git");
  EXPECT_THAT([&] { away().check(); }, ThrowsMessage<Error>(HasSubstr("git init")));
}

class AwayLayout : public Away, public ::testing::WithParamInterface<const char*> {};

TEST_P(AwayLayout, CommitsGoBothWays) {
  host(std::string("git config uploadpack.allowFilter true; commit one; cd ..; ") + GetParam());
  send("other");
  inside("commit theirs");
  expect_in_step();
  host("commit ours");
  expect_in_step();
  EXPECT_EQ(inside("git fsck --no-dangling >&2; cat ours") + host("cat theirs"), "ourstheirs");
}

INSTANTIATE_TEST_SUITE_P(Of, AwayLayout,
                         ::testing::Values("git init -q other",
                                           "git init -q --object-format=sha256 other",
                                           "git clone -q --depth 1 file://$TOP/repo other",
                                           "git clone -q --filter=blob:none file://$TOP/repo other",
                                           "git clone -q --shared repo other",
                                           "git clone -q --sparse repo other",
                                           "git -C repo worktree add -q --detach ../other"));

TEST_F(Away, SubmodulesGoAndTheirCommitsComeHome) {
  host("git clone -q . ../lib; git submodule -q add ../lib sub; git commit -qm sub");
  send();
  inside("(cd sub; commit deep); git commit -qam bump");
  expect_in_step();
  EXPECT_EQ(host("cat sub/deep"), "deep");
  inside("echo more >> sub/deep");
  EXPECT_THAT(away().unsaved(run_), HasSubstr("uncommitted changes: sub"));
  inside("git rm -qf --cached sub; rm -rf sub; commit sub");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("would replace your sub"));
  EXPECT_EQ(host("cat sub/deep"), "deep");
}

TEST_F(Away, CommitsInASubmoduleThatOnlyItHasAreUnsaved) {
  host("git clone -q . ../lib; git submodule -q add ../lib sub; git commit -qm sub");
  host("git submodule -q deinit sub");
  send();
  mounts_.push_back({"bind", scratch_.path("lib"), "/lib-origin"});
  inside("git config submodule.sub.url /lib-origin");
  inside("git -c protocol.file.allow=always submodule -q update --init");
  EXPECT_EQ(away().unsaved(run_), "");
  inside("git -C sub -c user.name=a -c user.email=b commit -qm x --allow-empty; git commit -qam x");
  EXPECT_THAT(away().unsaved(run_), HasSubstr("unpushed commits in a submodule"));
}

TEST_F(Away, AnImageWithoutGitGetsItsFiles) {
  const RunInside whole = run_;
  run_ = [&](Strings argv, int in, int out, int err, int ms) {
    argv.insert(argv.begin(), {"/usr/bin/env", "PATH=/none"});
    return whole(argv, in, out, err, ms);
  };
  send();
  EXPECT_EQ(inside("cat one"), "one");
  exchange();
  EXPECT_THAT(notices(), HasSubstr("has no git"));
  EXPECT_THAT(away().unsaved(run_), HasSubstr("cannot tell"));
}

TEST_F(Away, NewsIsAwaitedAndRestCostsOneCall) {
  send();
  for (int n = 0; n < 5; ++n) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    exchange();
  }
  EXPECT_FALSE(away().has_news());
  inside("touch new; git add new; git status");
  EXPECT_FALSE(away().wait_for_news(run_, 50));
  runs_inside_ = 0;
  exchange();
  EXPECT_EQ(runs_inside_, 1);
  auto news = std::async(std::launch::async, [&] { return away().wait_for_news(run_, 60'000); });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  inside("git commit -qm new");
  EXPECT_TRUE(news.get());
  expect_in_step();
}

}  // namespace
}  // namespace odh::checkouts
