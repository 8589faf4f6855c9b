#include "checkouts/snapshot.h"

#include "base/error.h"
#include "checkouts/diff.h"
#include "checkouts/rig.h"

namespace odh::checkouts {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Snapshot : public Rig {
 protected:
  std::string take() const { return snapshot(checkout_, scratch_.path("store"), env_); }
  std::string files() const { return host("git ls-tree -r --name-only " + take() + " | xargs"); }
  std::string commit() const {
    return commit_snapshot(checkout_, scratch_.path("store"), env_, "Keep it");
  }
  Diff changes() const {
    return diff(checkout_, scratch_.path("store"), env_, host("git rev-parse HEAD"), take());
  }
};

TEST_F(Snapshot, IsWhatGitAddWouldStageAndChangesNothing) {
  host("mkdir a b; commit a/x; commit b/x; commit file");
  EXPECT_EQ(take(), host("git rev-parse HEAD"));
  host(R"(echo more >> one; rm two; echo s > staged; git add staged; echo n > 'new "é'
    echo x > x; echo y > x.lock; chmod +x x; rm -r a b file; echo f > a; mkdir file $TOP/secret
    echo s > $TOP/secret/x; ln -s $TOP/secret b; echo y > file/y; echo '*.log' > .gitignore
    echo local > .git/info/exclude; mkdir -p ~/.config/git; echo mine > ~/.config/git/ignore
    touch a.log local mine; git config core.autocrlf input; printf 'a\r\n' > crlf)");
  const std::string look = "git status --porcelain; git for-each-ref", before = host(look);
  const std::string id = take();
  EXPECT_EQ(take(), id);
  EXPECT_EQ(host(look), before);
  EXPECT_EQ(host("git rev-parse " + id + "^ " + id + "^{tree}"),
            host("git add -A 2>/dev/null; git rev-parse HEAD; git write-tree"));
}

TEST_F(Snapshot, RunsNothingOfTheRepositorys) {
  host(R"(git init -q sub; (cd sub; commit s); git add sub 2>/dev/null; git commit -qm sub
    git init -q nested; (cd sub; commit t; echo dirty >> s); echo more >> one
    echo '* filter=f diff=f' > .gitattributes
    for r in . sub nested; do for key in core.fsmonitor filter.f.clean diff.f.textconv diff.external
    do git -C $r config $key "touch $TOP/ran; cat"; done; done)");
  EXPECT_EQ(files(), ".gitattributes one sub two");
  EXPECT_EQ(host("git ls-tree --object-only " + take() + " sub"), host("git -C sub rev-parse @"));
  EXPECT_EQ(changes().files.size(), 3);
  EXPECT_THAT([&] { commit(); }, ThrowsMessage<Error>(HasSubstr("git's filter f")));
  host("echo 'two filter=f' > .gitattributes");
  commit();
  host("test ! -e $TOP/ran; git status </dev/null >/dev/null 2>&1; test -e $TOP/ran");
}

TEST_F(Snapshot, IsCommittedAsTheUserAndTheEnvironmentFollows) {
  host("git worktree add -q ../tree");
  start("tree");
  inside("echo more >> one; echo new > new; git add new");
  const std::string id = commit();
  EXPECT_EQ(host("git log -1 --format='%H %an %s' tree"), id + " Ada Keep it");
  settle();
  expect_in_step();
  EXPECT_EQ(commit(), id);
}

TEST_F(Snapshot, ShowsAConflictButDoesNotCommitIt) {
  host("git switch -qc b; echo b >> one; commit one; git switch -q main; commit one");
  host("echo c >> one; commit one; ! git merge b");
  EXPECT_THAT(changes().files.at(0).patch, HasSubstr("+<<<<<<<"));
  EXPECT_THAT([&] { commit(); }, ThrowsMessage<Error>(HasSubstr("a merge is in progress")));
}

TEST_F(Snapshot, NamesAFileThatIsTooLarge) {
  host("truncate -s 2G huge");
  EXPECT_THAT([&] { take(); }, ThrowsMessage<Error>(HasSubstr("ignore those like huge")));
  host("echo huge > .gitignore");
  EXPECT_EQ(files(), ".gitignore one two");
}

TEST_F(Snapshot, DiffGivesEachFileItsOwnHunks) {
  host(R"(seq 50 > long; git add long; commit link; git commit -qm long
    echo 51 >> long; mv long 'moved	é'; rm one link; ln -s two link; printf '\0' > binary
    echo 'diff --git a/x b/x' >> two; seq 100000 > big; touch empty)");
  std::map<std::string, FileDiff> by_path;
  for (const FileDiff& file : changes().files) by_path[file.path] = file;
  EXPECT_EQ(by_path.size(), 7);
  EXPECT_TRUE(by_path["binary"].binary);
  EXPECT_TRUE(by_path["big"].truncated);
  EXPECT_EQ(by_path["big"].additions, 100000);
  EXPECT_LE(by_path["big"].patch.size(), 256 << 10);
  EXPECT_EQ(by_path["empty"].status, "added");
  EXPECT_THAT(by_path["link"].patch, HasSubstr("-link\n@@ -0,0 +1 @@\n+two\n"));
  EXPECT_EQ(by_path["moved\té"].old_path, "long");
  EXPECT_THAT(by_path["moved\té"].patch, HasSubstr("+51\n"));
  EXPECT_EQ(by_path["one"].status, "deleted");
  EXPECT_EQ(by_path["two"].patch, "@@ -1 +1,2 @@\n two\n+diff --git a/x b/x\n");
  host("seq 1001 | xargs touch");
  EXPECT_TRUE(changes().truncated);
}

TEST_F(Snapshot, DiffOfVeryMuchTextIsCutShort) {
  host(R"sh(yes $(seq -s, 1000) | head -c 7000000 > big; for n in $(seq 40); do ln big big$n; done
    echo first > a; echo last > z)sh");
  const std::vector<FileDiff> files = changes().files;
  ASSERT_EQ(files.size(), 43);
  EXPECT_EQ(files.front().patch, "@@ -0,0 +1 @@\n+first\n");
  EXPECT_FALSE(files.front().truncated);
  EXPECT_EQ(files.back().additions, 1);
  EXPECT_TRUE(files.back().truncated);
}

}  // namespace
}  // namespace odh::checkouts
