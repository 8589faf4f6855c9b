#include "base/command_line.h"

#include <gtest/gtest.h>

#include <utility>

#include "base/error.h"
#include "seeded.h"

namespace odh {
namespace {

constexpr const char* kCmd = "C:/cmd.exe";

/// As the C library on Windows reads what follows a program's name.
Strings words_in(std::string_view line) {
  Strings words;
  bool in_word = false, in_quotes = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!in_quotes && (line[at] == ' ' || line[at] == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const std::size_t end = line.find_first_not_of('\\', at);
    if (end == line.npos || line[end] != '"') {
      words.back() += line[at];
      continue;
    }
    words.back().append((end - at) / 2, '\\');
    const bool is_escaped = (end - at) % 2 == 1;
    const bool is_doubled = !is_escaped && in_quotes && line.substr(end).starts_with("\"\"");
    at = end + (is_doubled ? 1 : 0);
    if (is_escaped || is_doubled) {
      words.back() += '"';
    } else {
      in_quotes = !in_quotes;
    }
  }
  return words;
}

TEST(WindowsCommandLine, AnyArgumentsReadBack) {
  Strings argv = testing::awkward_texts(testing::Alphabet::controls, 3000);
  argv[0] = "p.exe";
  EXPECT_EQ(words_in(windows_command_line(argv, kCmd)), argv);
}

TEST(WindowsCommandLine, ABatchFilesArgumentsReadBackAndCmdSeesNoOperator) {
  Strings argv = testing::awkward_texts(testing::Alphabet::printable, 3000);
  std::erase_if(argv, [](const std::string& word) { return word.find('%') != word.npos; });
  argv[0] = "p.bat";
  const std::string line = windows_command_line(argv, kCmd);
  const std::size_t start = line.find("\"p.bat");
  const std::string script = line.substr(start, line.size() - start - 1);
  EXPECT_EQ(words_in(script), argv);
  bool in_quotes = false;
  for (const char letter : script) {
    in_quotes = in_quotes != (letter == '"');
    ASSERT_TRUE(in_quotes || std::string_view("&|<>()^").find(letter) == script.npos) << letter;
  }
}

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
