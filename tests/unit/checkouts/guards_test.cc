#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;

/// Each planted program only makes a file in the folder "markers".
class Guards : public Rig {
 protected:
  Guards() { make_folders(scratch_.path("markers")); }
  std::string markers() const { return host("ls $TOP/markers"); }

  const std::string plant_ = R"(
for hook in reference-transaction post-index-change pre-auto-gc post-checkout pre-commit; do
  printf '#!/bin/sh\ntouch %s/markers/hook\n' $TOP > .git/hooks/$hook; chmod +x .git/hooks/$hook
done
git config core.fsmonitor "touch $TOP/markers/fsmonitor #"
git config filter.x.clean "touch $TOP/markers/filter; cat"
echo '* filter=x' > .git/info/attributes
)";
};

TEST_F(Guards, WhatIsPlantedInsideRunsOnlyThere) {
  const std::string look = "cat .git/config; ls .git .git/hooks";
  const std::string before = host(look);
  start();
  EXPECT_EQ(inside("mkdir -p $TOP/markers .git/info" + plant_ + "commit three; ls $TOP/markers"),
            "filter\nfsmonitor\nhook");
  exchange();
  inside("echo /work/elsewhere > .git/commondir; ! mv .git old; ! touch /.odh-git/*/objects/x");
  exchange();
  EXPECT_EQ(host("git log -1 --format=%s; git status -s; commit four"), "three");
  EXPECT_EQ(host(look), before);
  EXPECT_EQ(markers(), "");
}

TEST_F(Guards, OdhRunsNothingThatTheHostsRepositoryConfigures) {
  // The index is no newer than the file, so git compares their content whenever it writes it.
  host("touch -d '+1 hour' one; git add one" + plant_);
  start();
  inside("git -c core.fsmonitor= commit -q --allow-empty -m empty; commit three; git tag v1");
  exchange();
  git().release();
  EXPECT_EQ(host("git log -1 --format=%s"), "three");
  EXPECT_EQ(markers(), "");
  host("commit four");
  EXPECT_EQ(markers(), "filter\nfsmonitor\nhook");
}

TEST_F(Guards, AGitInTheCheckoutIsNotTheHosts) {
  host("mkdir bin; printf '#!/bin/sh\\ntouch %s/markers/git' $TOP > bin/git; chmod +x bin/git");
  const Environment plain = env_;
  env_.set("PATH", scratch_.path("repo/bin") + ":/usr/bin:/bin");
  start();
  inside("commit three");
  exchange();
  env_ = plain;
  EXPECT_EQ(host("git log -1 --format=%s") + markers(), "three");
}

TEST_F(Guards, ANestedRepositoryDoesNotEnterTheHostsIndex) {
  start();
  inside(
      R"(git init -q nested; (cd nested; commit x; git config core.fsmonitor "touch $TOP/markers/nested #")
printf '[submodule "n"]\npath = nested\nignore = all\n' > .gitmodules
git add .gitmodules; git update-index --add nested; git commit -qm nested)");
  exchange();
  EXPECT_EQ(host("rm .gitmodules; git status >/dev/null; git log -1 --format=%s") + markers(),
            "two");
  EXPECT_THAT(notices(), HasSubstr("adds the submodule nested"));
  host("git reset -q " + kept("main") + " -- nested; git status --ignore-submodules=none");
  EXPECT_EQ(markers(), "nested");
}

TEST_F(Guards, ABranchOrTagThatAddsASubmoduleIsHeldToo) {
  start();
  inside(R"(git branch plain; git switch -qc topic; git init -q vendor/lib
git -C vendor/lib commit -q --allow-empty -m x; git add vendor/lib 2>/dev/null; git commit -qm lib
git tag v1; git switch -q main 2>/dev/null)");
  exchange();
  EXPECT_EQ(host("git branch; git tag"), "* main\n  plain");
  EXPECT_THAT(notices(), HasSubstr("adds the submodule vendor/lib"));
}

TEST_F(Guards, MalformedObjectsStayOutAndHoldNothingElseUp) {
  start();
  const std::string tree = inside(R"(commit good
inner=$(printf '100644 blob %s\tconfig\n' $(git rev-parse HEAD:one) | git mktree)
tree=$(printf '040000 tree %s\t.git\n' $inner | git mktree); echo $tree
git branch dot-git $(git commit-tree -m x $tree)
git branch no-author $(printf 'tree %s\n\nx' $(git rev-parse HEAD:) | git hash-object -wt commit --literally --stdin)
git rev-parse HEAD:one > .git/refs/heads/blob
echo 1111111111111111111111111111111111111111 > .git/refs/heads/absent)");
  exchange();
  EXPECT_EQ(
      host("git fsck --strict 2>&1; git branch; git log -1 --format=%s; ! git cat-file -e " + tree),
      "* main\ngood");
  for (const char* name : {"dot-git", "no-author", "blob", "absent"})
    EXPECT_THAT(notices(), HasSubstr(std::string(name) + " could not be fetched"));
  EXPECT_THAT(git().unsaved(), HasSubstr("dot-git"));
  runs_inside_ = 0;
  settle();
  EXPECT_EQ(runs_inside_, 0);
}

TEST_F(Guards, HistoryThatIsCutShortStaysOut) {
  start();
  inside("commit three; commit four; git rev-parse HEAD > .git/shallow");
  exchange();
  EXPECT_EQ(host("git fsck; git log -1 --format=%s"), "two");
  EXPECT_THAT(notices(), HasSubstr("could not be fetched"));
}

TEST_F(Guards, LinksAndPipesInThePrivateDirectoryAreNotFollowed) {
  host("mkdir $TOP/outside; git rev-parse HEAD~ > $TOP/outside/ref");
  start();
  inside(R"(cd .git; ln -s $TOP/outside/ref refs/heads/link; ln -s $TOP/outside refs/heads/folder
mkfifo refs/heads/pipe; mkdir -p logs/refs/heads; ln -s $TOP/outside/ref logs/refs/heads/new
rmdir refs/tags; ln -s $TOP/outside refs/tags; rm /.odh-git/settings/user
ln -s $TOP/outside/ref /.odh-git/settings/user; git rev-parse HEAD > 'refs/heads/a b')");
  const std::string look = "ls $TOP/outside; cat $TOP/outside/ref", before = host(look);
  host("git branch new; git tag v1");
  exchange();
  start();
  EXPECT_EQ(host(look), before);
  EXPECT_EQ(host("git branch"), "* main\n  new");
  inside("git rev-parse new; rm .git/HEAD .git/packed-refs; mkfifo .git/HEAD .git/packed-refs");
  settle();
  EXPECT_THAT(notices(), HasSubstr("HEAD names no branch"));
  EXPECT_THAT(git().unsaved(), HasSubstr("cannot read"));
}

TEST_F(Guards, AFloodOfRefsIsCutOff) {
  start();
  inside("id=$(git rev-parse HEAD); seq -f \"$id refs/tags/t%04g\" 2100 >> .git/packed-refs");
  exchange();
  EXPECT_EQ(host("git tag | wc -l"), "2000");
  EXPECT_THAT(notices(), HasSubstr("only 2000 refs"));
  EXPECT_EQ(git().notices().size(), 21U);
}

}  // namespace
}  // namespace odh::checkouts
