#include "cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.h"

namespace odh::cli {
namespace {

void add_config_option(CLI::App& app, Invocation& invocation) {
  app.add_option("--config", invocation.config_flag, "Read this config file (or set ODH_CONFIG)")
      ->type_name("FILE");
}

void declare(CLI::App& app, const Command& command, Invocation& invocation) {
  const auto keep_as = [&](const std::string& name) -> CLI::callback_t {
    return [&invocation, name](const CLI::results_t& results) {
      invocation.given[name] = results;
      return true;
    };
  };
  for (const Option& option : command.options) {
    CLI::Option* added = app.add_option(option.name, keep_as(option.name), option.help);
    added->type_name(option.value_name)->required(option.required);
    if (option.value_name.empty()) added->expected(0)->disable_flag_override();
    if (option.many) added->take_all();
  }
  for (const Positional& positional : command.positionals) {
    CLI::Option* added = app.add_option(positional.name, keep_as(positional.name), positional.help);
    added->required(positional.required);
    if (positional.many) added->expected(1, -1)->allow_extra_args();
  }
  if (command.json) app.add_flag("--json", invocation.json, "Print JSON");
  add_config_option(app, invocation);
  app.group(command.hidden ? "" : "Commands");
}

/// The words that name the innermost command reached: "config show".
std::string chosen_name(const CLI::App& root) {
  Strings words;
  for (const CLI::App* app = &root; !app->get_subcommands().empty();) {
    app = app->get_subcommands().front();
    words.push_back(app->get_name());
  }
  return join(words, " ");
}

[[noreturn]] void refuse(const std::string& reason, const std::string& program,
                         const std::string& name) {
  throw UsageError(reason + ". See `" + program + (name.empty() ? "" : " " + name) + " --help`.");
}

}  // namespace

const Command* parse_arguments(const Program& program, Strings arguments, Invocation& invocation) {
  const Commands& commands = program.commands;
  CLI::App root(program.summary, program.name);
  root.set_help_flag("-h,--help", "Print this help");
  root.set_version_flag("--version", program.name + " " ODH_VERSION);
  root.require_subcommand(0, 1);
  root.allow_windows_style_options(false);  // A path may start with a slash.
  const auto formatter = root.get_formatter();
  formatter->label("SUBCOMMAND", "COMMAND");
  add_config_option(root, invocation);

  for (const Command& command : commands) {
    CLI::App* app = &root;
    const auto words = split(command.name, ' ');
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
      app = app->get_subcommand(std::string(words[at]));
    }
    declare(*app->add_subcommand(std::string(words.back()), command.summary), command, invocation);
  }

  const auto dashes = std::ranges::find(arguments, "--");
  const auto is_named = [&](const Command& command) {
    return command.takes_command && std::find(arguments.begin(), dashes, command.name) != dashes;
  };
  if (dashes != arguments.end() && std::ranges::any_of(commands, is_named)) {
    invocation.command.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    root.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    root.exit(help_or_version);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    refuse(error.what(), program.name, chosen_name(root));
  }

  const std::string name = chosen_name(root);
  const auto chosen = std::ranges::find(commands, name, &Command::name);
  if (chosen == commands.end() || !chosen->run) refuse("a command is missing", program.name, name);
  return &*chosen;
}

}  // namespace odh::cli
