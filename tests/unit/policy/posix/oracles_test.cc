#include <fnmatch.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "base/spawn.h"
#include "policy/git_quoting.h"
#include "policy/git_settings.h"
#include "policy/glob.h"
#include "policy/random_patterns.h"
#include "scratch.h"
#include "seeded.h"

namespace odh::policy {
namespace {

Captured git(const testing::Scratch& in, const Strings& args, const std::string& input = "") {
  Strings argv = {find_program("git", "/usr/local/bin:/usr/bin").value(), "-C", in.path()};
  argv.insert(argv.end(), args.begin(), args.end());
  return run_captured(argv, {"GIT_CONFIG_NOSYSTEM=1"}, 60'000, input);
}

std::string random_pattern(std::mt19937& random) {
  static const Strings pieces = {"a",    "b",     ".x",   "*",   "*",          "?",
                                 "\\*",  "\\a",   "\\ ",  "\\!", "é",          "[a-c]",
                                 "[!a]", "[^b-]", "[]*]", "[é]", "[[:punct:]]"};
  Strings segments = kSegments;
  segments.emplace_back("***");
  while (segments.size() < 2 * kSegments.size()) {
    const std::string segment = testing::random_text(random, pieces, 1, 3);
    // git lets the stars in "a**/b" cross folders, against its own manual.
    if (!segment.ends_with("**")) segments.push_back(segment);
  }
  const auto maybe = [&](const char* text) { return std::string(random() % 4 == 0 ? text : ""); };
  std::string pattern = maybe("!");
  pattern += maybe("/");
  pattern += random_path(random, segments);
  return pattern + maybe("/");
}

TEST(Pattern, AgreesWithGit) {
  const testing::Scratch scratch;
  ASSERT_EQ(git(scratch, {"init"}).status, 0);
  Strings names = kNames;
  names.insert(names.end(), {"a", "b", "*", "é", "!a ", "]"});
  std::mt19937 random = testing::seeded();
  for (int n = 0; n < 50; ++n) make_folders(scratch.path(random_path(random, names)));
  std::size_t all_hidden = 0;
  for (int round = 0; round < 300; ++round) {
    const Strings patterns = {random_pattern(random), random_pattern(random),
                              random_pattern(random)};
    const FileJudge judge = hiding(patterns);
    std::string paths, hidden;
    for (int n = 0; n < 100; ++n) {
      const std::string path = random_path(random, names);
      const bool is_folder = file_type(scratch.path(path)) == FileType::folder;
      paths += path + '\0';
      if (judge.judge("/w/" + path, is_folder).read.allowed) continue;
      hidden += path + '\0';
      ++all_hidden;
    }
    scratch.write(".gitignore", join(patterns, "\n"));
    ASSERT_EQ(hidden, git(scratch, {"check-ignore", "--no-index", "--stdin", "-z"}, paths).out)
        << join(patterns, " ");
  }
  EXPECT_GT(all_hidden, 3000);
  EXPECT_LT(all_hidden, 27'000);
}

TEST(Pattern, ALiteralOneMatchesItsPathAndNoOther) {
  const testing::Scratch scratch;
  ASSERT_EQ(git(scratch, {"init"}).status, 0);
  std::string patterns, hidden, others;
  int count = 0;
  for (std::string name : testing::awkward_texts(testing::Alphabet::bytes)) {
    std::erase(name, '/');
    const std::string folder = "d" + std::to_string(++count) + "/n";
    patterns += "/" + literal_pattern(folder + name) + "\n";
    hidden += folder + name + '\0';
    others += folder + name + "x" + '\0';
  }
  scratch.write(".gitignore", patterns);
  EXPECT_EQ(git(scratch, {"check-ignore", "--no-index", "--stdin", "-z"}, others + hidden).out,
            hidden);
}

/// Versions of git differ on whether a tab between words stays one.
std::string with_spaces(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r'; }, ' ');
  return text;
}

TEST(GitConfig, WhatItAcceptsGitReadsTheSameWay) {
  const testing::Scratch scratch;
  const Strings pieces = {"[core]", "[a \"b\"]", "[A.b]", "[A.B \"C\"]", "\n",  "\n", "\r\n",
                          "\r",     "key",       "\nk=",  "\nk=",        "\"",  "\\", "\\\n",
                          "#",      ";",         "v",     " ",           "\\n", "\f"};
  std::mt19937 random = testing::seeded();
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string text = "[s]" + testing::random_text(random, pieces, 0, 9);
    const auto settings = parse_git_config(text);
    if (!settings || settings->empty()) continue;
    ++accepted;
    const std::string listed = git(scratch, {"config", "-f", scratch.write("c", text), "-lz"}).out;
    const auto entries = split(listed, '\0');
    ASSERT_EQ(entries.size(), settings->size()) << printable(text);
    for (std::size_t at = 0; at < entries.size(); ++at) {
      const bool has_value = entries[at].find('\n') != std::string::npos;
      ASSERT_EQ(with_spaces(std::string(entries[at]) + (has_value ? "" : "\ntrue")),
                with_spaces((*settings)[at].key() + "\n" + (*settings)[at].value))
          << printable(text);
    }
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
  std::mt19937 random = testing::seeded();
  int matched = 0;
  for (int round = 0; round < 200'000; ++round) {
    const std::string pattern = testing::random_text(random, pieces, 0, 4);
    std::string name;
    for (auto n = random() % 5; n > 0; --n) name += "aabcZ1*]-."[random() % 10];
    const bool expected = ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    matched += expected ? 1 : 0;
    ASSERT_EQ(glob_matches(pattern, name), expected) << pattern << " on " << name;
  }
  EXPECT_GT(matched, 10'000);
}

}  // namespace
}  // namespace odh::policy
