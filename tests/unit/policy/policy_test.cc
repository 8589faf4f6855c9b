#include <gmock/gmock.h>

#include <random>

#include "policy/git_settings.h"
#include "policy/random_patterns.h"
#include "seeded.h"

namespace odh::policy {
namespace {

TEST(Pattern, MeansTheSameFromASubfolder) {
  std::mt19937 random = testing::seeded();
  for (int round = 0; round < 20'000; ++round) {
    const std::string pattern = random_path(random, kSegments);
    const std::string way = random_path(random, kNames), path = random_path(random, kNames);
    const FileJudge outer = hiding({pattern});
    if (!outer.judge("/w/" + way, true).read.allowed) continue;
    ASSERT_EQ(
        hiding(patterns_below(pattern, split(way, '/'))).judge("/w/" + path, false).read.allowed,
        outer.judge("/w/" + way + "/" + path, false).read.allowed)
        << pattern << " from " << way << " on " << path;
  }
}

TEST(Pattern, OnlyAWholeNameOfStarsReachesDeeperFromASubfolder) {
  EXPECT_EQ(patterns_below("!a**/b", split("ax", '/')), Strings{"!/b"});
  EXPECT_EQ(patterns_below("a/**/b/", split("a/x", '/')), Strings{"/**/b/"});
  EXPECT_EQ(patterns_below("a/**", split("a/x", '/')), Strings{"/**"});
}

TEST(Pattern, ManyStarsStayQuick) {
  const Strings deep(500, "a"), stars(60, "**/a");
  EXPECT_TRUE(
      hiding({join(stars, "/") + "/b/a"}).judge("/w/" + join(deep, "/"), false).read.allowed);
}

TEST(FileJudge, NoGrantOverridesALockedRule) {
  const FileJudge judge({"/w",
                         {{"rule", "Allow {}."}},
                         {{"/a/locked/in", Effect::allow_write},
                          {"/a", Effect::allow_write},
                          {"/a/locked", Effect::deny_read, true},
                          {"/a/closed", Effect::deny_read},
                          {"/a/closed/in", Effect::allow_read}}});
  EXPECT_FALSE(judge.judge("/a/locked/in/x", false).read.allowed);
  EXPECT_TRUE(judge.judge("/a/closed/in/x", false).read.allowed);
  EXPECT_FALSE(judge.judge("/a/closed/in/x", false).write.allowed);
  EXPECT_TRUE(judge.judge("/a/closed-not", false).write.allowed);
  EXPECT_EQ(explain("read", "/a/closed/x", judge.judge("/a/closed/x", false).read).remedy,
            "Allow /a/closed.");
}

TEST(GitSettings, OnlyHarmlessChangesPass) {
  const std::string before = "[core]\npager = less\npager = more\n";
  const auto unsafe = [&](const std::string& after) {
    return unsafe_git_change(before, after, "/w/.git").value_or("");
  };
  EXPECT_EQ(unsafe(before + "[remote \"o\"]\nurl = git@h:a.git\n[branch \"b\"]\nowner = 1"), "");
  EXPECT_EQ(unsafe(before + "[CORE] FsMonitor = x"), "core.fsmonitor");
  EXPECT_EQ(unsafe(before + "[branch \"b\"]\nremote = ext::x"), "branch.b.remote");
  EXPECT_EQ(unsafe(before + "[submodule \"m\"]\nupdate = \"!x\""), "submodule.m.update");
  EXPECT_EQ(unsafe("[core]\npager = less\n"), "core.pager");
  EXPECT_EQ(unsafe("[core]\npager = more\npager = less\n"), "core.pager");
  EXPECT_NE(unsafe(before + "[broken"), "");
}

}  // namespace
}  // namespace odh::policy
