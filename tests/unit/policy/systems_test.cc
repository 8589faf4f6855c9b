#include <gmock/gmock.h>

#include "fake_disk.h"
#include "policy/named_file.h"
#include "scratch.h"

namespace odh::policy {
namespace {

/// A readable home with hidden keys, and in it a workspace with a hidden file and a pattern.
FileRules rules_for(System system, const std::string& home) {
  return {.workspace = home + "/App",
          .reasons = {{"granted", ""}, {"hidden", "Lift {}."}},
          .paths = {{home, Effect::allow_read},
                    {home + "/.ssh", Effect::deny_read, false, 1},
                    {home + "/App", Effect::allow_write},
                    {home + "/App/.env", Effect::deny_read, false, 1}},
          .patterns = {{"*.secret", 1}, {"caf\u00e9/", 1}},
          .programs = {{"aws", 1}},
          .root_names = {".vscode"},
          .agent_names = {".mcp.json"},
          .system = system};
}

class Judging : public ::testing::Test {
 protected:
  Verdict ask(const std::string& path) {
    return judge_named_file(FileJudge(rules), path, fake.disk()).verdict;
  }
  void expect_hidden(const Strings& paths, const std::string& rule = "hidden") {
    for (const std::string& path : paths) {
      const FileJudge judge(rules);
      const Verdict verdict = judge_named_file(judge, path, fake.disk()).verdict;
      EXPECT_FALSE(verdict.read.allowed || verdict.write.allowed) << path;
      EXPECT_THAT(verdict.read.reason->rule, ::testing::HasSubstr(rule)) << path;
    }
  }
  void expect_writable(const Strings& paths, bool writable = true) {
    for (const std::string& path : paths) {
      EXPECT_TRUE(ask(path).read.allowed) << path;
      EXPECT_EQ(ask(path).write.allowed, writable) << path;
    }
  }

  FileRules rules;
  testing::FakeDisk fake{};
};

class OnWindows : public Judging {
  void SetUp() override {
    rules = rules_for(System::windows, "C:/Users/Ada");
    fake = {System::windows,
            {"C:/Users/Ada/.ssh/id", "C:/Users/Ada/App/.env", "C:/Users/Ada/App/main.c"},
            {{"C:/Users/Ada/App/keys", "C:/Users/Ada/.ssh"},
             {"C:/Users/Ada/App/up", "../.SSH"},
             {"C:/Users/Ada/App/far", "//server/share/x"}},
            {{"C:/Users/Ada/SSH~1", "C:/Users/Ada/.ssh"},
             {"C:/Users/Ada/App/ENV~1", "C:/Users/Ada/App/.env"},
             {"S:/", "C:/Users/Ada/App"}}};
  }
};

TEST_F(OnWindows, NoSpellingOpensAHiddenFile) {
  expect_hidden({R"(c:\users\ADA\.SSH\id)", R"(\\?\C:\Users\Ada\.ssh\id)",
                 R"(\\.\C:\Users\Ada\App\.env)", "C:/Users/Ada/App/.env::$DATA",
                 "C:/Users/Ada/App/.env:stream", "C:/Users/Ada/.ssh::$INDEX_ALLOCATION/id",
                 "C:/Users/Ada/ssh~1/id", "C:/Users/Ada/App/ENV~1", "S:/env~1:x",
                 "C:/Users/Ada/App/KEYS/id", "C:/Users/Ada/App/up/new",
                 "C:/Users/Ada/App/keys/../.env", "C:/Users/Ada/App/New.SECRET",
                 "C:/Users/Ada/App/CAF\u00c9/x"});
}

TEST_F(OnWindows, EverySpellingOpensAnOrdinaryFile) {
  expect_writable({R"(c:\users\ada\APP\MAIN.C)", R"(\\?\C:\Users\Ada\App\new)", "s:/main.c:stream",
                   "C:/Users/Ada/App/draft~1.txt"});
  expect_writable({"C:/Users/Ada/App/.VSCode/tasks.json", "S:/sub/.MCP.json::$DATA"}, false);
}

TEST_F(OnWindows, AnUnclearPathIsRefused) {
  expect_hidden(
      {"C:/Users/Ada/App/.env.", "C:/Users/Ada/App/.env ", "C:/Users/Ada/.ssh./id",
       "C:/Users/Ada/App/.. /.ssh/id", "C:/Users/Ada/App/CON", "C:.env", "/Users/Ada/App/x",
       R"(\\?\Volume{1}\Users\Ada\.ssh\id)", std::string("C:/Users/Ada/App/.env\0x", 23)},
      "unclear");
}

TEST_F(OnWindows, OnlyANamedShareIsLookedAt) {
  expect_hidden({R"(\\localhost\C$\Users\Ada\.ssh\id)", "C:/Users/Ada/App/far/y"}, "outside");
  EXPECT_THAT(fake.looked_at, ::testing::Each(::testing::StartsWith("C:/")));
  rules.paths.push_back({"//server/share/x", Effect::allow_write});
  fake.files.emplace_back("//server/share/x/y");
  expect_writable({R"(\\SERVER\Share\X\y)", "C:/Users/Ada/App/far/y"});
}

TEST_F(OnWindows, TheJudgeAloneSeesThroughSpellings) {
  rules.paths.push_back({"C:/", Effect::allow_write});
  const FileJudge judge(rules);
  EXPECT_TRUE(judge.judge(R"(c:\other)", false).write.allowed);
  for (const char* path :
       {R"(\\?\c:\USERS\ada\.Ssh\id)", "C:/users/ada/app/.env:s", "C:/users/ada/app/a.secret."}) {
    EXPECT_FALSE(judge.judge(path, false).read.allowed) << path;
  }
  EXPECT_TRUE(judge.denied_program("AWS.exe") && judge.denied_program("aws.cmd"));
  EXPECT_FALSE(judge.denied_program("aws.txt"));
}

class OnMacos : public Judging {
  void SetUp() override {
    rules = rules_for(System::macos, "/Users/Ada");
    rules.paths.push_back({"/System", Effect::allow_read});
    rules.paths.push_back({"/private/tmp", Effect::allow_write});
    rules.paths.push_back({"/private/tmp/closed", Effect::deny_read, false, 1});
    fake = {
        System::macos,
        {"/Users/Ada/.ssh/id", "/Users/Ada/App/.env", "/System/Volumes/Data/x", "/private/tmp/x"},
        {{"/Users/Ada/App/keys", "/System/Volumes/Data/Users/Ada/.ssh"}}};
  }
};

TEST_F(OnMacos, NoSpellingOpensAHiddenFile) {
  expect_hidden({"/users/ada/.SSH/id", "/Users/Ada/.\u017fsh/id",
                 "/System/Volumes/Data/Users/Ada/.ssh/id",
                 "/system/volumes/DATA/../Data/Users/Ada/App/.ENV", "/Users/Ada/App/keys/id",
                 "/Users/Ada/App/.env/..namedfork/rsrc", "/TMP/Closed/x", "/tmp/../tmp/closed",
                 "/System/Volumes/Data/private/tmp/closed", "/Users/Ada/App/cafe\u0301/x"});
  expect_hidden({"/.vol/1/2", "/.nofollow/Users/Ada/.ssh/id"}, "unclear");
}

TEST_F(OnMacos, EverySpellingOpensAnOrdinaryFile) {
  expect_writable({"/tmp/x", "/users/ada/app/new.", "/System/Volumes/Data/Users/Ada/App/x"});
  expect_writable({"/Users/Ada/App/.v\u017fcode/tasks.json", "/Users/Ada/App/.m\u200ccp.json"},
                  false);
}

TEST_F(OnMacos, AGrantDoesNotSpreadToAFolderOfAnotherCase) {
  const FileJudge judge(rules);
  EXPECT_TRUE(judge.judge("/Users/Ada/App/x", false).write.allowed);
  EXPECT_FALSE(judge.judge("/Users/Ada/app/x", false).write.allowed);
}

TEST(OnLinux, EverySpellingIsAnotherFile) {
  const FileJudge judge(rules_for(System::gnu_linux, "/h"));
  for (const char* name : {".ENV", ".env.", ".env:s", "a.SECRET", ".VSCode", "nul"}) {
    EXPECT_TRUE(judge.judge(std::string("/h/App/") + name, false).write.allowed) << name;
  }
  EXPECT_FALSE(judge.denied_program("aws.exe"));
}

TEST(GitRole, IgnoresCaseWhereTheSystemDoes) {
  const testing::Scratch scratch;
  scratch.write(".git/HEAD");
  const FileJudge judge({.hooks_paths = {{".husky", true}},
                         .system = kSystem == System::windows ? kSystem : System::macos});
  for (const char* name :
       {".GIT/Hooks/pre-commit", ".git/CONFIG", "new/.Git/con\ufb01g", "new/.GIT"}) {
    EXPECT_NE(judge.git_role(scratch.path(name), false), GitRole::none) << name;
  }
  // This one looks at the disk, and only a Mac has the /private/tmp of its rules.
  if (kSystem != System::gnu_linux) {
    EXPECT_EQ(judge.git_role(scratch.path(".HUSKY/x"), false), GitRole::hook);
  }
  EXPECT_EQ(judge.git_role(scratch.path("src/Config"), false), GitRole::none);
}

}  // namespace
}  // namespace odh::policy
