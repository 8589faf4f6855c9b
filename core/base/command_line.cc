#include "base/command_line.h"

#include <algorithm>

#include "base/error.h"

namespace odh {
namespace {

/// A program's name has no escapes, and cmd.exe would take a slash in it for an option.
std::string quoted_program(std::string path) {
  if (path.find('"') != std::string::npos)
    throw Error("cannot run " + printable(path) + ": its name has a quotation mark");
  std::ranges::replace(path, '/', '\\');
  return '"' + path + '"';
}

/// Backslashes are special only before a quotation mark, for which `mark` stands.
std::string quoted(const std::string& word, std::string_view mark) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') {
      text.append(backslashes, '\\').append(mark);
    } else {
      text += c;
    }
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

std::string batch_script(const Strings& argv) {
  constexpr const char* kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@+";
  std::string script;
  for (const std::string& word : argv) {
    if (word.find_first_of("%\r\n") != std::string::npos) {
      throw Error("cannot give " + printable(word) + " to the batch file " + printable(argv[0]) +
                  ", as cmd.exe would act on a % or a line break. Run the program behind it.");
    }
    if (script.empty()) {
      script = quoted_program(word);
    } else {
      const bool plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
      // Doubled, a quotation mark leaves cmd.exe inside the quotes.
      script += " " + (plain ? word : quoted(word, "\"\""));
    }
  }
  return script;
}

}  // namespace

Strings cmd_argv(const std::string& cmd, const std::string& script) {
  return {cmd, "/d", "/s", "/c", script};
}

bool is_batch_file(const std::string& program) {
  // Windows drops dots and spaces from the end of a name.
  const std::string name = to_lower(program.substr(0, program.find_last_not_of(". ") + 1));
  return name.ends_with(".bat") || name.ends_with(".cmd");
}

std::string windows_command_line(const Strings& argv, const std::string& cmd) {
  if (is_batch_file(argv.at(0)))
    return quoted_program(cmd) + " /d /v:off /s /c \"" + batch_script(argv) + '"';
  if (argv == cmd_argv(cmd, argv.back())) {
    if (trim(argv.back()).find_first_of("\r\n") != std::string::npos) {
      throw Error(
          "cmd.exe would run only the first line of this command. Join the lines with &&, "
          "or name another shell after --.");
    }
    return quoted_program(cmd) + " /d /s /c \"" + std::string(trim(argv.back())) + '"';
  }
  std::string line = quoted_program(argv[0]);
  for (auto word = argv.begin() + 1; word != argv.end(); ++word) {
    const bool plain = !word->empty() && word->find_first_of(" \t\n\v\"*?'") == std::string::npos;
    line += " " + (plain ? *word : quoted(*word, "\\\""));
  }
  return line;
}

}  // namespace odh
