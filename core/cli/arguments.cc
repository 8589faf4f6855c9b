#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.h"
#include "cli/syntax.h"

namespace odh::cli {
namespace {

class Help : public CLI::Formatter {
 public:
  explicit Help(std::string usage) : usage_(std::move(usage)) {}

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "Usage: " + usage_ + "\n";
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

 private:
  std::string usage_;
};

/// "a, b or c".
std::string one_of(const Strings& words) {
  if (words.size() < 2) return join(words, "");
  return join({words.begin(), words.end() - 1}, ", ") + " or " + words.back();
}

std::string in_quotes(const std::string& word) {
  return "\"" + printable(word) + "\"";
}

CLI::Option* add(CLI::App& app, const Option& option, Invocation& invocation) {
  const auto keep = [&invocation, option](const CLI::results_t& values) {
    if (values.size() > 1 && !option.many && !option.value_name.empty())
      throw CLI::ValidationError(option.name + " is given more than once");
    for (const std::string& value : values) {
      if (option.choices.empty() || contains(option.choices, value)) continue;
      throw UsageError(option.name + " cannot be " + in_quotes(value) + ". Give " +
                       one_of(option.choices) + ".");
    }
    invocation.given[option.name] = values;
    return true;
  };
  return app.add_option(option.name, CLI::callback_t(keep), option.help)->required(option.required);
}

void declare(CLI::App& app, const Program& program, const Command& command,
             Invocation& invocation) {
  for (const Option& option : options_of(command)) {
    if (option.name == "--help") {
      app.set_help_flag("-h,--help", option.help);
      continue;
    }
    CLI::Option* added = add(app, option, invocation)->type_name(option.value_name)->take_all();
    if (option.value_name.empty()) added->expected(0)->disable_flag_override();
  }
  for (const Positional& it : command.positionals)
    add(app, {it.name, "", it.help, it.required, false, it.choices}, invocation);
  const auto help = std::make_shared<Help>(usage_of(program, command));
  help->label("Positionals", "Arguments");
  help->column_width(24);
  app.formatter(help);
  app.footer(command.details);
  app.allow_extras(command.takes_anything);
  app.group(command.hidden ? "" : command.heading);
}

/// The innermost command reached; one with no name if there is none.
const Command& reached(const CLI::App& root, const Program& program) {
  static const Command none;
  Strings words;
  for (const CLI::App* app = &root; !app->get_subcommands().empty();) {
    app = app->get_subcommands().front();
    words.push_back(app->get_name());
  }
  const auto found = std::ranges::find(program.commands, join(words, " "), &Command::name);
  return found == program.commands.end() ? none : *found;
}

[[noreturn]] void refuse(std::string reason, const Program& program, const Command& command) {
  if (!command.run && !command.name.empty()) {
    Strings words;
    for (const Command& it : commands_below(program, command.name)) words.push_back(it.name);
    reason += ". Give " + one_of(words);
  }
  const std::string words(trim(program.name + " " + command.name));
  throw UsageError(reason + ". See `" + words + " --help`.");
}

std::string why_unexpected(Strings extras, const Command& command) {
  if (extras.size() > 1 && extras.front() == "--") extras.erase(extras.begin());
  const std::string& word = extras.at(0);
  const std::string hint = command.takes_command ? ". Put -- before the program" : "";
  if (word.starts_with('-')) return "there is no option " + printable(word) + hint;
  if (!command.run) return "there is no command " + in_quotes(word);
  return in_quotes(word) + " is one argument too many" + hint;
}

/// CLI11 says "--port: 1 required N missing", or "json was given a disallowed flag override".
std::string why_mismatched(const std::string& message) {
  const std::string name = message.substr(0, message.find_first_of(": "));
  return name.starts_with('-') ? name + " needs a value" : "--" + name + " takes no value";
}

/// Turns `help X` into `X --help`, and takes a program to run out of `arguments`.
Strings take_program(const Program& program, Strings& arguments) {
  const auto name = arguments.begin() + static_cast<std::ptrdiff_t>(command_at(arguments));
  if (name == arguments.end()) return {};
  if (*name == "help") {
    arguments.erase(name);
    arguments.insert(std::ranges::find(arguments, "--"), "--help");
    return {};
  }
  const auto command = std::ranges::find(program.commands, *name, &Command::name);
  const auto dashes = std::find(name, arguments.end(), "--");
  if (command == program.commands.end() || !command->takes_command || dashes == arguments.end())
    return {};
  Strings words(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
  return words;
}

}  // namespace

const Command* parse_arguments(const Program& program, Strings arguments, Invocation& invocation) {
  CLI::App root(program.summary, program.name);
  root.set_version_flag("--version", program.name + " " ODH_VERSION, "Print the version");
  root.require_subcommand(0, 1);
  root.allow_windows_style_options(false);  // A path may start with a slash.
  declare(root, program, {.details = "`" + program.name + " COMMAND --help` says more."},
          invocation);
  for (const Command& command : program.commands) {
    CLI::App* app = &root;
    const auto words = split(command.name, ' ');
    for (std::size_t at = 0; at + 1 < words.size(); ++at)
      app = app->get_subcommand(std::string(words[at]));
    declare(*app->add_subcommand(std::string(words.back()), command.summary), program, command,
            invocation);
  }

  invocation.command = take_program(program, arguments);
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  std::string problem;
  try {
    root.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    root.exit(help_or_version);
    return nullptr;
  } catch (const CLI::ExtrasError&) {
    problem = why_unexpected(root.remaining(true), reached(root, program));
  } catch (const CLI::ArgumentMismatch& error) {
    problem = why_mismatched(error.what());
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }
  const Command& command = reached(root, program);
  if (problem.empty() && !command.run) problem = "a command is missing";
  if (!problem.empty()) refuse(problem, program, command);
  invocation.config_flag = invocation.value("--config");
  invocation.json = invocation.has("--json");
  return &command;
}

}  // namespace odh::cli
