#include "base/command_line.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace odh {
namespace {

constexpr const char* kCmd = "C:/cmd.exe";

TEST(WindowsCommandLine, DoublesOnlyTheBackslashesBeforeAQuotationMark) {
  const std::string expected = R"x("C:\a b\p.exe" a\b "" "a b\\" "\\\"" %x%&)x";
  EXPECT_EQ(windows_command_line({"C:/a b/p.exe", "a\\b", "", "a b\\", "\\\"", "%x%&"}, kCmd),
            expected);
  EXPECT_THROW(windows_command_line({"a\" b"}, kCmd), Error);
}

TEST(WindowsCommandLine, LeavesAScriptAsItIs) {
  const std::string expected = R"x("C:\cmd.exe" /d /s /c ""a b" & c\")x";
  EXPECT_EQ(windows_command_line(cmd_argv(kCmd, "\"a b\" & c\\\r\n"), kCmd), expected);
  EXPECT_THROW(windows_command_line(cmd_argv(kCmd, "a\nb"), kCmd), Error);
}

TEST(WindowsCommandLine, KeepsABatchFilesArgumentsAsText) {
  const std::string expected = R"x("C:\cmd.exe" /d /v:off /s /c ""C:\npm.CMD. " i "a&b" """&c"")x";
  EXPECT_EQ(windows_command_line({"C:/npm.CMD. ", "i", "a&b", "\"&c"}, kCmd), expected);
  for (const char* word : {"%PATH%", "a\nb", "a\rb"})
    EXPECT_THROW(windows_command_line({"a.bat", word}, kCmd), Error);
}

}  // namespace
}  // namespace odh
