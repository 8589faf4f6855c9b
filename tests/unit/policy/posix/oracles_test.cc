#include <fnmatch.h>
#include <gmock/gmock.h>

#include "base/spawn.h"
#include "policy/git_settings.h"
#include "policy/glob.h"
#include "policy/random_patterns.h"
#include "scratch.h"

namespace odh::policy {
namespace {

Captured git(const testing::Scratch& in, const Strings& args, const std::string& input = "") {
  Strings argv = {find_program("git", "/usr/local/bin:/usr/bin").value(), "-C", in.path()};
  argv.insert(argv.end(), args.begin(), args.end());
  return run_captured(argv, {"GIT_CONFIG_NOSYSTEM=1"}, 60'000, input);
}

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

TEST(Glob, AgreesWithFnmatch) {
  const Strings pieces = {"a",
                          "b",
                          "*",
                          "?",
                          "-",
                          "]",
                          "\\*",
                          "\\a",
                          "[a-c]",
                          "[!a]",
                          "[^b-]",
                          "[]a]",
                          "[\\]]",
                          "[[:upper:]1]",
                          "[![:punct:]]",
                          "[*?]"};
  std::mt19937 random(5);
  int matched = 0;
  for (int round = 0; round < 200'000; ++round) {
    std::string pattern, name;
    for (auto n = random() % 5; n > 0; --n) pattern += pieces[random() % pieces.size()];
    for (auto n = random() % 5; n > 0; --n) name += "aabcZ1*]-."[random() % 10];
    const bool expected = ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    matched += expected ? 1 : 0;
    ASSERT_EQ(glob_matches(pattern, name), expected) << pattern << " on " << name;
  }
  EXPECT_GT(matched, 10'000);
}

}  // namespace
}  // namespace odh::policy
