#include "cli/manual.h"

#include "cli/syntax.h"

namespace odh::cli {
namespace {

/// One line of roff, in which `code` is bold.
std::string roff(const std::string& text) {
  std::string line = "\\&";
  bool bold = false;
  for (const char letter : text) {
    if (letter == '`') {
      line += (bold = !bold) ? "\\fB" : "\\fR";
    } else {
      if (letter == '-' || letter == '\\') line += '\\';
      line += letter == '\n' ? ' ' : letter;
    }
  }
  return line + "\n";
}

std::string item(const std::string& term, const std::string& help) {
  return ".TP\n" + roff(term) + roff(help + ".");
}

std::string item(const Option& option) {
  return item("`" + option.name + "` " + option.value_name, option.help);
}

}  // namespace

std::string manual_sections(const Program& program) {
  std::string text = ".SH OPTIONS\n";
  for (const Option& option : options_of({.json = true})) text += item(option);
  text += item("`--version`", "Print the version") + ".SH COMMANDS\n";
  for (const Command& command : program.commands) {
    if (command.hidden) continue;
    text += ".SS " + roff(usage_of(program, command));
    text += roff(command.summary + (command.json ? ". Takes `--json`." : "."));
    for (const Positional& it : command.positionals) text += item(it.name, it.help);
    for (const Option& option : command.options) text += item(option);
    if (!command.details.empty()) text += ".PP\n" + roff(command.details);
  }
  return text;
}

}  // namespace odh::cli
