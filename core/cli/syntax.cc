#include "cli/syntax.h"

namespace odh::cli {

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.json) options.push_back({"--json", "", "Print JSON"});
  options.push_back({"--config", "FILE", "Read this config file (or set ODH_CONFIG)"});
  options.push_back({"--help", "", "Print this help"});
  return options;
}

std::string usage_of(const Program& program, const Command& command) {
  Strings words = {program.name};
  if (!command.name.empty()) words.push_back(command.name);
  if (!command.run) words.emplace_back("COMMAND");
  for (const Option& it : command.options) {
    if (it.required) words.emplace_back(trim(it.name + " " + it.value_name));
  }
  words.emplace_back("[OPTIONS]");
  for (const Positional& it : command.positionals)
    words.push_back(it.required ? it.name : "[" + it.name + "]");
  if (command.takes_command) words.emplace_back("-- PROGRAM [ARGUMENT...]");
  return join(words, " ");
}

Commands commands_below(const Program& program, const std::string& parent) {
  const std::string prefix = parent.empty() ? "" : parent + " ";
  Commands below;
  for (const Command& it : program.commands) {
    if (it.hidden || !it.name.starts_with(prefix)) continue;
    if (it.name.find(' ', prefix.size()) == std::string::npos)
      below.emplace_back(it).name.erase(0, prefix.size());
  }
  return below;
}

std::size_t command_at(const Strings& arguments) {
  std::size_t at = 0;
  while (at < arguments.size()) {
    if (arguments[at] != "--config" && !arguments[at].starts_with("--config=")) return at;
    at += arguments[at] == "--config" ? 2 : 1;
  }
  return arguments.size();
}

}  // namespace odh::cli
