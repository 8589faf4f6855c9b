#include <gmock/gmock.h>

#include <random>

#include "base/spawn.h"
#include "policy/file_judge.h"
#include "policy/git_settings.h"
#include "scratch.h"

namespace odh::policy {
namespace {

Captured git(const testing::Scratch& in, const Strings& args, const std::string& input = "") {
  Strings argv = {find_program("git", "/usr/local/bin:/usr/bin").value(), "-C", in.path()};
  argv.insert(argv.end(), args.begin(), args.end());
  return run_captured(argv, {"GIT_CONFIG_NOSYSTEM=1"}, 60'000, input);
}

FileJudge hiding(const Strings& patterns) {
  FileRules rules{"/w", {{"rule", ""}}, {{"/w", Effect::allow_write}}};
  for (const std::string& pattern : patterns) rules.patterns.push_back({pattern});
  return FileJudge(rules);
}

std::string random_path(std::mt19937& random, const Strings& names) {
  Strings parts(1 + random() % 4);
  for (std::string& part : parts) part = names[random() % names.size()];
  return join(parts, "/");
}

const Strings kNames = {"a", "b", "ab", "a.x"};
const Strings kSegments = {"a", "b", "*", "**", "*.x", "a*", "?", "[ab]", "[!a]"};

std::string random_pattern(std::mt19937& random) {
  return std::string(random() % 4 == 0 ? "!" : "") + (random() % 4 == 0 ? "/" : "") +
         random_path(random, kSegments) + (random() % 4 == 0 ? "/" : "");
}

TEST(Pattern, AgreesWithGit) {
  const testing::Scratch scratch;
  ASSERT_EQ(git(scratch, {"init"}).status, 0);
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const Strings patterns = {random_pattern(random), random_pattern(random),
                              random_pattern(random)};
    Strings paths(30), hidden;
    const FileJudge judge = hiding(patterns);
    for (std::string& path : paths) {
      path = random_path(random, kNames);
      if (!judge.judge("/w/" + path, false).read.allowed) hidden.push_back(path + "\n");
    }
    scratch.write(".gitignore", join(patterns, "\n"));
    ASSERT_EQ(join(hidden, ""), git(scratch, {"check-ignore", "--stdin"}, join(paths, "\n")).out)
        << join(patterns, " ");
  }
}

TEST(Pattern, MeansTheSameFromASubfolder) {
  std::mt19937 random(2);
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

TEST(GitConfig, WhatItAcceptsGitReadsTheSameWay) {
  const testing::Scratch scratch;
  const Strings pieces = {"[core]", "[a \"b\"]", "[A.b]", "\n",  "\n", "\r\n", "\r",
                          "key",    "\nk=",      "\nk=",  "\"",  "\\", "\\\n", "#",
                          ";",      "v",         " ",     "\\n", "\f"};
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = "[s]";
    for (auto n = random() % 10; n > 0; --n) text += pieces[random() % pieces.size()];
    const auto settings = parse_git_config(text);
    if (!settings || settings->empty()) continue;
    ++accepted;
    std::string keys;
    for (const GitSetting& setting : *settings) keys += setting.key() + "\n";
    ASSERT_EQ(git(scratch, {"config", "-f", scratch.write("c", text), "-l", "--name-only"}).out,
              keys)
        << printable(text);
  }
  EXPECT_GT(accepted, 200);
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
