#include "config/reading.h"

namespace odh::config::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Sandbox on_windows(const std::string& line) {
  const Source source{"C:/Users/u/odh.ini", "C:/Users/u", System::windows};
  return resolve(parse_document("[sandbox]\n" + line, source), source, {}).sandbox;
}

TEST(WindowsConfig, TakesPathsAsWindowsWritesThem) {
  EXPECT_THAT(
      values(on_windows(R"(deny_read = d:\a\, ~\b, !\\?\C:\c, \\s\h\d, e\f, /g)").deny_read),
      ElementsAre("D:/a", "C:/Users/u/b", "!C:/c", "//s/h/d", "e/f", "C:/g"));
  EXPECT_THAT(values(on_windows(R"(deny_binaries = aws.exe, c:\A B\x.exe)").deny_binaries),
              ElementsAre("aws.exe", "C:/A B/x.exe"));
}

TEST(WindowsConfig, RefusesWhatWouldHideNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(deny_read = %APPDATA%\x)", "not expanded"},
      {R"(deny_read = C:\a.)", "unclear"},
      {"deny_read = C:a", "unclear"},
      {R"(deny_read = C:\a D:\b)", "colon"},
      {R"(deny_binaries = bin\x)", "absolute path"},
      {R"(deny_workspace_patterns = keys\*.pem)", "Separate folders with /"},
      {"deny_workspace_patterns = C:/keys/*", "deny_read"}};
  for (const auto& [line, advice] : cases) {
    const std::string text = line;
    EXPECT_THAT(refusal([&] { on_windows(text); }), HasSubstr(advice)) << line;
  }
}

TEST(DefaultPolicy, AddsEachSystemsOwnToWhatAllShare) {
  const auto has = [](System system, const char* key, const char* item) {
    return contains(default_policy(system).at(key).as_strings(), item);
  };
  for (const System system : {System::gnu_linux, System::macos, System::windows}) {
    EXPECT_TRUE(has(system, "credentials", "~/.ssh") && has(system, "env_whitelist", "PATH"));
    EXPECT_FALSE(default_policy(system).at("temp").as_array().empty());
    EXPECT_EQ(has(system, "env_whitelist", "SystemRoot"), system == System::windows);
    EXPECT_EQ(has(system, "credentials", "~/Library/Keychains"), system == System::macos);
  }
}

}  // namespace
}  // namespace odh::config::testing
