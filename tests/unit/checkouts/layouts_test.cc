#include "base/error.h"
#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Layouts : public Rig {
 protected:
  void expect_commits_travel() {
    inside("commit inner");
    exchange();
    host("commit outer");
    exchange();
    EXPECT_EQ(inside("git log -2 --format=%s"), "outer\ninner");
    expect_in_step();
    host("git fsck --strict");
  }
  void add_submodule() {
    host("git clone -q . ../lib; git submodule add -q ../lib deps/lib; git commit -qm lib");
  }
};

TEST_F(Layouts, TheEnvironmentStartsWithTheHostsRefsIndexAndIdentity) {
  host(R"(git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q origin
git remote set-head origin main; git branch -qu origin/main; git tag -am v1 v1; git gc -q
git branch loose; commit three; echo x > staged; git add staged; echo local >> .git/info/exclude
printf '[includeIf "gitdir:%s/repo/"]\npath=work\n[includeIf "gitdir:/other/"]\npath=other\n' $TOP >> ~/.gitconfig
printf '[user]\nemail=ada@work.example\n' > ~/work; printf '[user]\nemail=no@example.com\n' > ~/other
mkdir -p ~/.config/git; echo global > ~/.config/git/ignore; touch local global)");
  start();
  const std::string look =
      "git for-each-ref refs/heads refs/tags refs/remotes; git status -sb; git describe; "
      "git config user.email; git config user.name";
  EXPECT_EQ(inside(look), host(look));
  EXPECT_THAT(inside(look), HasSubstr("ada@work.example"));
}

TEST_F(Layouts, OnlyHarmlessSettingsGoInAndNoCredentials) {
  host(R"(git remote add a https://ada:SECRET@example.com/a.git
git remote add b https://SECRET@example.com/b?token=SECRET
git remote add c ssh://git:SECRET@example.com:22/c; git remote add d git@example.com:d
git config http.extraHeader SECRET; git config --global credential.helper SECRET
git config lfs.https://SECRET@example.com.access basic; git config --global commit.gpgSign true
git config pull.rebase true; git config branch.main.description 'a "b" \ c')");
  start();
  EXPECT_THAT(inside("git config -l; cat .git/config /.odh-git/settings/*"),
              Not(HasSubstr("SECRET")));
  EXPECT_EQ(
      inside("for name in a b c d; do git remote get-url $name; done; git config pull.rebase; "
             "git config branch.main.description; commit unsigned"),
      "https://example.com/a.git\nhttps://example.com/b\nssh://git@example.com:22/c\n"
      "git@example.com:d\ntrue\na \"b\" \\ c");
}

TEST_F(Layouts, ALinkedWorktree) {
  host("git worktree add -q ../linked");
  start("linked");
  expect_commits_travel();
  EXPECT_EQ(host("git -C ../repo status -s; git log -1 --format=%s main"), "two");
}

TEST_F(Layouts, AWorktreeThatLiesInItsBareRepository) {
  host("git clone -q --bare . ../bare; git -C ../bare worktree add -q tree main");
  start("bare/tree",
        {{"bind", scratch_.path("bare/tree"), "/work"}, {"bind", scratch_.path("bare"), "/bare"}});
  expect_commits_travel();
  EXPECT_EQ(inside("ls /bare; git -C /bare/tree log -1 --format=%s"), "tree\nouter");
}

TEST_F(Layouts, SubmodulesHavePrivateDirectoriesToo) {
  add_submodule();
  start();
  inside("(cd deps/lib; commit deep); git commit -qam bump; git submodule update");
  exchange();
  EXPECT_EQ(host("git -C deps/lib log -1 --format=%s; git log -1 --format=%s"), "deep\nbump");
  expect_in_step();
  EXPECT_EQ(inside("echo x > deps/lib/.git || echo fixed; "
                   "for path in deps deps/lib; do mv -T $path other || echo fixed; done"),
            "fixed\nfixed\nfixed");
}

TEST_F(Layouts, ASubmoduleAsTheCheckout) {
  add_submodule();
  start("repo/deps/lib", {{"bind", scratch_.path("repo/deps/lib"), "/work"},
                          {"bind", scratch_.path("repo"), "/super"}});
  expect_commits_travel();
  EXPECT_EQ(inside("ls /super/.git"), "");
}

TEST_F(Layouts, ASubmoduleSetUpInsideLeavesTheHostAlone) {
  add_submodule();
  host("git clone -q . ../clone");
  start("clone",
        {{"bind", scratch_.path("clone"), "/work"}, {"bind", scratch_.path("lib"), "/lib-origin"}});
  EXPECT_EQ(git().unsaved(), "");
  inside(R"(git config submodule.deps/lib.url /lib-origin
git -c protocol.file.allow=always submodule update -q --init; test -f deps/lib/one)");
  EXPECT_EQ(host("git status -s; ls -A deps/lib"), "");
  EXPECT_THAT(notices(), HasSubstr("only in the environment"));
  EXPECT_THAT(git().unsaved(), HasSubstr("submodule"));
}

TEST_F(Layouts, ASubfolderGetsHistoryOnlyWithItsCheckout) {
  host("mkdir app; commit app/x");
  start("repo/app", {{"bind", scratch_.path("repo/app"), "/work"}});
  EXPECT_EQ(inside("ls /.odh-git"), "settings");
  start("repo/app");
  expect_commits_travel();
}

TEST_F(Layouts, AGitDirectoryPlantedInASubfolderDoesNotUncoverTheReal) {
  host("git init -q app");
  start("repo/app", {{"bind", scratch_.path("repo"), "/work"}});
  EXPECT_EQ(inside("ls .git"), "");
}

TEST_F(Layouts, AnEmptyRepository) {
  host("git init -q ../empty");
  start("empty");
  expect_commits_travel();
}

TEST_F(Layouts, LongObjectIds) {
  host("git init -q --object-format=sha256 ../long");
  start("long");
  expect_commits_travel();
}

TEST_F(Layouts, AShallowCloneThatIsDeepenedLater) {
  host("git clone -q --depth 1 file://$TOP/repo ../shallow");
  start("shallow");
  expect_commits_travel();
  host("git fetch -q --unshallow");
  exchange();
  EXPECT_EQ(inside("git rev-list --count HEAD"), "4");
}

TEST_F(Layouts, ASparsePartialCloneFetchesNothing) {
  host(R"(mkdir far; commit far/x; git config uploadpack.allowFilter true
git clone -q --filter=blob:none --sparse file://$TOP/repo ../partial
git -C ../partial config remote.origin.uploadpack "touch $TOP/marker; git-upload-pack")");
  start("partial");
  expect_commits_travel();
  EXPECT_EQ(file_type(scratch_.path("marker")), FileType::missing);
}

TEST_F(Layouts, ASplitIndex) {
  host("git config core.splitIndex true; git update-index --split-index --index-version 4");
  start();
  expect_commits_travel();
}

TEST_F(Layouts, AFolderThatIsNoRepository) {
  scratch_.write("plain/file");
  start("plain");
  exchange();
  EXPECT_FALSE(git().has_news());
  EXPECT_EQ(host("ls -A") + notices() + git().unsaved(), "file");
  EXPECT_EQ(inside("git init -q; commit x; git log --format=%an"), "Ada");
  EXPECT_THAT(notices(), HasSubstr("newer than the container"));
}

TEST_F(Layouts, EveryBindThatShowsTheHostsGitDirectoryIsCovered) {
  host("git config core.pager HOST; touch .git/hooks/HOST; mkdir ../all; mv ../repo ../all/");
  const std::string repo = scratch_.path("all/repo");
  start("all/repo", {{"bind", repo, "/work"},
                     {"bind", scratch_.path("all"), "/all"},
                     {"bind", repo, "/frozen", {"readonly"}},
                     {"bind", repo + "/.git", "/dot"},
                     {"bind", repo + "/.git/hooks", "/hooks"},
                     {"bind", repo + "/.git/config", "/config"}});
  EXPECT_THAT(inside("cat /all/repo/.git/config /frozen/.git/config /dot/config /config; "
                     "ls /hooks /dot/hooks; ! mv -T /all/repo /all/old; ! touch /frozen/.git/x"),
              Not(HasSubstr("HOST")));
  inside("cd /all/repo; commit elsewhere; git --git-dir=/dot tag seen");
  exchange();
  EXPECT_EQ(host("git log -1 --format=%s seen"), "elsewhere");
}

TEST_F(Layouts, ABindOfTheSubmodulesGitDirectoriesShowsNone) {
  add_submodule();
  host("touch .git/modules/deps/HOST");
  start("repo", {{"bind", checkout_.root, "/work"},
                 {"bind", checkout_.root + "/.git/modules", "/modules"}});
  EXPECT_EQ(inside("find /modules -mindepth 1"), "");
}

TEST_F(Layouts, AReadOnlyCheckoutFollowsTheUserAndTakesNoCommits) {
  start("repo", {{"bind", checkout_.root, "/work", {"readonly"}}});
  host("commit three");
  exchange();
  expect_in_step();
  inside("! git commit --allow-empty -m x");
}

TEST_F(Layouts, AReftableIsHiddenWithTheRemedy) {
  host("git config extensions.refStorage reftable");
  start();
  EXPECT_EQ(inside("ls .git"), "");
  EXPECT_THAT(notices(), HasSubstr("git refs migrate"));
}

TEST_F(Layouts, AWorktreeSeesNothingOfTheMainCheckoutsGitDirectory) {
  host("git worktree add -q ../linked");
  start("linked",
        {{"bind", scratch_.path("linked"), "/work"}, {"bind", scratch_.path("repo"), "/main"}});
  EXPECT_EQ(inside("ls /main/.git"), "");
  expect_commits_travel();
}

TEST_F(Layouts, ARepositoryCannotChooseWhatIsMounted) {
  host(
      R"(cd ..; mkdir forged link; echo "gitdir: $TOP/repo/.git" > forged/.git; ln -s ../repo/.git link/
git init -q linked-objects; rm -r linked-objects/.git/objects; ln -s $TOP/repo/.git/objects linked-objects/.git/
git clone -q --shared repo shared; ln -sf $TOP/repo/one shared/.git/info/exclude)");
  for (const char* name : {"forged", "linked-objects", "shared"}) {
    start(name);
    EXPECT_THAT(notices(), HasSubstr(name));
    for (const runtimes::Mount& mount : mounts_)
      EXPECT_FALSE(is_within(mount.source, scratch_.path("repo"))) << mount.source;
  }
  inside("test ! -e .git/info/exclude");
  EXPECT_THROW(start("link"), Error);
}

TEST_F(Layouts, BorrowedObjectsWorkOnceTheUserMountsThem) {
  host("git clone -q --shared . ../shared");
  const std::string objects = scratch_.path("repo/.git/objects");
  start("shared",
        {{"bind", scratch_.path("shared"), "/work"}, {"bind", objects, objects, {"readonly"}}});
  expect_commits_travel();
}

}  // namespace
}  // namespace odh::checkouts
