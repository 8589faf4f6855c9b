#include "cli/completion.h"

#include <algorithm>

#include "cli/syntax.h"

namespace odh::cli {
namespace {

/// Where the words before the cursor have led.
struct Place {
  Command command;
  std::size_t positionals = 0;
  std::optional<Option> awaits_value;
  std::optional<std::size_t> program_at;  ///< The index of the word after "--".
};

Place follow(const Program& program, const Strings& words) {
  Place place;
  for (std::size_t at = 0; at + 1 < words.size() && !place.program_at; ++at) {
    const std::string& word = words[at];
    const std::vector<Option> options = options_of(place.command);
    const auto option = std::ranges::find(options, word, &Option::name);
    const auto child =
        std::ranges::find(program.commands, trim(place.command.name + " " + word), &Command::name);
    if (place.awaits_value) {
      if (word != "=") place.awaits_value.reset();  // bash makes three words of --name=value.
    } else if (word == "--" && place.command.takes_command) {
      place.program_at = at + 1;
    } else if (option != options.end() && !option->value_name.empty()) {
      place.awaits_value = *option;
    } else if (child != program.commands.end()) {
      place.command = *child;
    } else if (!word.starts_with('-')) {
      ++place.positionals;
    }
  }
  return place;
}

std::string line_for(const std::string& typed, const std::string& word, const std::string& help) {
  return word.starts_with(typed) ? word + "\t" + help + "\n" : "";
}

std::string values(const std::string& typed, const std::string& name, const Strings& choices) {
  if (name == "DIR") return "folders\n";
  if (name == "FILE" || name == "PATH") return "files\n";
  std::string text = "words\n";
  for (const std::string& choice : choices) text += line_for(typed, choice, "");
  return text;
}

}  // namespace

std::string completions(const Program& program, const Strings& words) {
  const Place place = follow(program, words);
  const Command& command = place.command;
  const std::string typed = words.empty() ? "" : words.back();
  if (place.program_at) return *place.program_at + 1 == words.size() ? "programs\n" : "files\n";
  if (const auto& option = place.awaits_value)
    return values(typed == "=" ? "" : typed, option->value_name, option->choices);

  std::string text = "words\n";
  if (typed.starts_with('-')) {
    for (const Option& it : options_of(command)) text += line_for(typed, it.name, it.help);
  } else if (place.positionals < command.positionals.size()) {
    const Positional& next = command.positionals[place.positionals];
    return values(typed, next.name, next.choices);
  } else {
    for (const Command& it : commands_below(program, command.name))
      text += line_for(typed, it.name, it.summary);
  }
  return text;
}

}  // namespace odh::cli
