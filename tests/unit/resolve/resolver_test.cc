#include "resolve/resolver.h"

#include <gmock/gmock.h>

#include "policy/named_file.h"
#include "resolve/defaults.h"
#include "resolve/workspace.h"
#include "scratch.h"

namespace odh::resolve {
namespace {

TEST(Defaults, FollowWindowsVariables) {
  const Environment env({R"(AppData=D:\Roaming)", "HOME=E:/h", R"(USERPROFILE=C:\Users\u)"},
                        System::windows);
  EXPECT_THAT(
      also_moved(defaults_for(System::windows).credentials, env),
      ::testing::IsSupersetOf({"D:/Roaming/gnupg", "D:/Roaming/gcloud", "D:/Roaming/GitHub CLI",
                               "~/AppData/Roaming/gnupg", "~/.ssh", "C:/Users/u/.ssh"}));
}

TEST(Repository, CannotSendOdhToAnotherShare) {
  EXPECT_TRUE(is_on_another_share(R"(\\other\s\x)", "C:/w", System::windows));
  EXPECT_FALSE(is_on_another_share("//OWN/s/x", "//own/s/w", System::windows));
  EXPECT_FALSE(is_on_another_share("//other/s/x", "/w", System::gnu_linux));
}

/// The whole policy, on the system and the disk that the test runs on.
class Resolved : public ::testing::Test {
 protected:
  Resolved() {
    for (const char* name :
         {"home/.ssh/id", "home/.ssh/known_hosts", "home/notes", "home/app/.env",
          "home/app/.env.example", "home/app/src/a.c", "home/app/.git/HEAD",
          "home/AppData/Roaming/GitHub CLI/hosts.yml", "home/Library/Keychains/k"}) {
      scratch.write(name, "x");
    }
    env.set("HOME", scratch.path("home"));
  }

  /// "rw", "r" or "" for a path in the home folder.
  std::string access(const std::string& name) {
    const std::string workspace = find_workspace("", scratch.path("home/app/src"), env);
    const FilePolicy files =
        resolver.resolve({config, config.sandbox, env, Locations::from(env), workspace});
    const policy::Verdict verdict =
        judge_named_file(files.judge, scratch.path("home/" + name)).verdict;
    return std::string(verdict.read.allowed ? "r" : "") + (verdict.write.allowed ? "w" : "");
  }

  testing::Scratch scratch;
  Environment env;
  config::Config config;
  Resolver resolver;
};

TEST_F(Resolved, TheDefaultsMeanTheSameEverywhere) {
  const std::pair<const char*, const char*> cases[] = {
      {"app/src/a.c", "rw"},
      {"app/new", "rw"},
      {"app/.env", ""},
      {"app/.env.example", "rw"},
      {"app/.mcp.json", "r"},
      {"app/.git/hooks/x", "r"},
      {"app/.git/config", "r"},
      {"notes", ""},
      {".ssh/id", ""},
      {".ssh/known_hosts", "r"},
      {".local/state/opendevhub/access-token", ""}};
  for (const auto& [name, expected] : cases) EXPECT_EQ(access(name), expected) << name;
}

TEST_F(Resolved, CredentialsStayHiddenInAGrantedHome) {
  config.sandbox.allow_read = {{scratch.path("home"), "test"}};
  EXPECT_EQ(access("notes"), "r");
  EXPECT_EQ(access(".ssh/id"), "");
  EXPECT_EQ(access("AppData/Roaming/GitHub CLI/hosts.yml"), kSystem == System::windows ? "" : "r");
  EXPECT_EQ(access("Library/Keychains/k"), kSystem == System::macos ? "" : "r");
}

TEST_F(Resolved, LetterCaseCountsOnLinuxOnly) {
  scratch.write("home/app/Prod.ENV", "x");
  for (const char* name : {"app/Prod.ENV", "app/.ENV"}) {
    EXPECT_EQ(access(name), kSystem == System::gnu_linux ? "rw" : "") << name;
  }
  EXPECT_EQ(access("app/.Git/Hooks/x"), kSystem == System::gnu_linux ? "rw" : "r");
}

TEST_F(Resolved, ADeniedProgramIsFoundByItsName) {
  const std::string ending = kProgramSuffix;
  env.set("PATH", scratch.path("home/bin"));
  for (const std::string name : {"home/bin/aws", "home/bin/git", "home/app/aws"}) {
    replace_file(scratch.write(name + ending), "x", 0755);
  }
  config.sandbox.deny_binaries = {{"aws", "test"}};
  EXPECT_EQ(access("bin/git" + ending), "r");
  EXPECT_EQ(access("bin/aws" + ending), "");
  EXPECT_EQ(access("app/aws" + ending), "");
}

}  // namespace
}  // namespace odh::resolve
