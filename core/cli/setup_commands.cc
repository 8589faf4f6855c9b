#include <cstdio>
#include <filesystem>

#include "agents/opencode_config.h"
#include "base/fd.h"
#include "cli/report.h"
#include "cli/setup.h"
#include "config/bash_sandbox.h"
#include "config/load.h"
#include "setup/hook_calls.h"
#include "setup/hooks.h"

namespace odh::cli {
namespace {

setup::Context context_of(const Invocation& call) {
  return {call.env, call.locations, Install::current()};
}

/// Reading the settings first also keeps setup from wiring an agent to a config that refuses.
Strings notices_for(const Invocation& call, const std::string& agent) {
  config::Config config = load_config(call);
  if (agent == "opencode") {
    for (const agents::Document& file :
         agents::OpenCodeConfig(call.env, call.locations.home).user) {
      if (const Json* block = file.json.find("bash_sandbox")) {
        config = config::with_bash_sandbox(config, *block, {file.file, call.locations.home});
        config.notices.push_back("The bash_sandbox block in " + file.file + " stays, and applies.");
      }
    }
  }
  Strings notices = config::notices_of(config);
  if (!config.imported.empty()) notices.push_back("The settings in " + config.imported + " apply.");
  if (!call.config_flag.empty()) {
    notices.push_back("Start the agent with ODH_CONFIG=" + config.file + " to use that config.");
  }
  return notices;
}

int set_up(const Invocation& call) {
  const std::string agent = call.value("AGENT"), mode = call.value("--mode");
  const bool undo = call.has("--undo"), opencode = agent == "opencode";
  if (call.has("--mode") && (!opencode || undo))
    throw UsageError("--mode is only for setting up opencode.");
  const setup::Context context = context_of(call);
  setup::Outcome outcome;
  if (undo) {
    outcome = opencode ? setup::undo_opencode(context) : setup::undo_hooks(context, agent);
    setup::remove_own_config(context, outcome);
  } else {
    const Strings notices = notices_for(call, agent);
    outcome =
        opencode ? setup::set_up_opencode(context, mode) : setup::set_up_hooks(context, agent);
    if (config::named_file(call.env, call.config_flag, call.locations.home).empty()) {
      setup::add_own_config(context, outcome);
    }
    outcome.notes.insert(outcome.notes.begin(), notices.begin(), notices.end());
  }
  if (call.json) {
    print_json(Json::Object{{"agent", agent},
                            {"mode", or_null(outcome.mode)},
                            {"changed", outcome.changed},
                            {"notes", outcome.notes}});
    return 0;
  }
  for (const std::string& file : outcome.changed) {
    print_lines((std::filesystem::exists(file) ? "Wrote " : "Removed ") + file);
  }
  if (outcome.changed.empty())
    print_lines(undo ? "There is nothing to undo." : "It is already set up.");
  if (!outcome.mode.empty()) print_lines("The mode is " + outcome.mode + ".");
  for (const std::string& note : outcome.notes) print_lines(note);
  return 0;
}

/// Only status 2 makes an agent block the command.
int hook(const Invocation& call) try {
  constexpr std::size_t kLargestEvent = 16 << 20;
  const std::string event = read_up_to(0, kLargestEvent + 1);
  if (event.size() > kLargestEvent)
    throw Error("the agent's event has more than 16 MiB. Put the long text in a file.");
  const Json answer = setup::answer_hook(context_of(call), call.value("AGENT"), parse_json(event),
                                         current_folder());
  if (!answer.is_null()) write_all(1, answer.dump() + "\n");
  return 0;
} catch (const std::exception& error) {
  throw UsageError(std::string("blocked: ") + error.what());
}

}  // namespace

Commands setup_commands() {
  return {{.name = "setup",
           .summary = "Wire an agent to the sandbox",
           .options = {{.name = "--mode",
                        .value_name = "MODE",
                        .help = "For opencode: wrap (the default) or tool",
                        .choices = {"wrap", "tool"}},
                       {"--undo", "", "Take the changes back"}},
           .positionals =
               {{"AGENT", "opencode, claude or codex", true, {"opencode", "claude", "codex"}}},
           .json = true,
           .run = set_up},
          {.name = "hook",
           .summary = "Answer an agent's hook",
           .positionals = {{"AGENT", "claude or codex", true, {"claude", "codex"}}},
           .hidden = true,
           .run = hook}};
}

}  // namespace odh::cli
