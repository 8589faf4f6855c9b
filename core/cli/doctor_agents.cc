// The checks for each agent that is set up.

#include <algorithm>

#include "agents/opencode_config.h"
#include "base/files.h"
#include "base/spawn.h"
#include "cli/doctor.h"
#include "cli/setup.h"
#include "setup/changes.h"
#include "setup/hooks.h"
#include "setup/probes.h"

namespace odh::cli {
namespace {

using enum Finding::Status;

setup::Context context_of(const Examination& at) {
  return {at.invocation.env, at.invocation.locations, Install::current()};
}

/// The server is asked about workspaces other than its own.
Environment agents_env(const Examination& at) {
  return at.workspace == current_workspace() ? safe_env(at.invocation) : at.backend_env;
}

bool has_journal(const Examination& at, const std::string& agent) {
  return file_type(context_of(at).journal(agent)) != FileType::missing;
}

/// Warns if it is missing.
std::optional<std::string> find_agent(const Examination& at, const std::string& name,
                                      Findings& found) {
  auto program = find_program(name, agents_env(at).get("PATH"));
  if (!program) {
    found.push_back({name, warning, "set up, but not verified: " + name + " is not on the PATH",
                     "Put it on the PATH, or run `odh setup " + name + " --undo`."});
  }
  return program;
}

/// Whether the agent is set up, for this install. If only in part, that is a failure.
bool has_hooks(const Examination& at, const std::string& agent, Findings& found) {
  const setup::Context context = context_of(at);
  const std::string file = setup::hooks_file(context.env, agent);
  if (!has_journal(at, agent) &&
      setup::read_settings(file).value_or("").find(" hook " + agent) == std::string::npos) {
    return false;
  }
  setup::Changes files(context.journal(agent), setup::is_our_hook);
  if (files.open(file).text_at({"hooks", "PreToolUse", setup::kOurs, "hooks", "0", "command"}) ==
          setup::hook_command(context, agent) &&
      (agent != "codex" ||
       setup::read_settings(setup::codex_rules_file(context.env)) == setup::codex_rules(context))) {
    return true;
  }
  found.push_back({agent, failed,
                   "what setup wrote beside and in " + file + " is missing, or for another odh",
                   "Run `odh setup " + agent + "`."});
  return false;
}

}  // namespace

void check_opencode(const Examination& at, Findings& found) {
  Environment env = agents_env(at);
  const auto names_plugin = [](const std::string& file) {
    const std::string text = setup::read_settings(file).value_or("");
    return text.find("opencode-odh") != std::string::npos ||
           text.find("/share/odh/opencode") != std::string::npos;
  };
  const bool by_setup = has_journal(at, "opencode");
  if (!by_setup && (std::ranges::none_of(agents::opencode_user_files(env), names_plugin) ||
                    agents::OpenCodeConfig(env, env.home()).plugin_options().file.empty())) {
    return;
  }
  const auto program = find_agent(at, "opencode", found);
  if (!program) return;
  // Without a network, V1 waits for over a minute on a package that odh's folder does not need.
  if (by_setup) env.set("npm_config_offline", "true");
  if (!at.config.file.empty()) env.set("ODH_CONFIG", at.config.file);
  const auto report =
      setup::opencode_report(*program, env, at.folder, at.invocation.locations.state_dir);
  if (!report) {
    found.push_back({"opencode", failed, *program + " does not load odh's plugin in this project",
                     "Run `odh setup opencode`, and check that neither this project's OpenCode "
                     "config nor OPENCODE_PURE switches plugins off."});
  } else if (const Json* error = report->find("error"); error && error->is_string()) {
    found.push_back({"opencode", failed, "the plugin is loaded, but: " + error->as_string()});
  } else {
    found.push_back(
        {"opencode", ok, "the plugin is loaded, in " + report->at("mode").as_string() + " mode"});
    for (const std::string& notice : report->at("notices").as_strings()) {
      found.push_back({"opencode", warning, notice});
    }
  }
}

void check_claude(const Examination& at, Findings& found) {
  if (!has_hooks(at, "claude", found)) return;
  const setup::Context context = context_of(at);
  setup::Changes files(context.journal("claude"), setup::is_our_hook);
  const std::string own = setup::hooks_file(context.env, "claude");
  std::map<std::string, std::pair<std::string, std::string>> last;  // A value and its file.
  for (const std::string& file :
       {own, at.folder + "/.claude/settings.json", at.folder + "/.claude/settings.local.json"}) {
    for (const setup::Path& path : std::vector<setup::Path>{
             {"disableAllHooks"}, {"sandbox", "enabled"}, {"env", setup::kPrefixVariable}}) {
      if (const auto value = files.open(file).get(path)) last[path[0]] = {value->dump(), file};
    }
  }
  if (const auto& [value, file] = last["disableAllHooks"]; value == "true") {
    found.push_back({"claude", failed, file + " switches hooks off", "Remove disableAllHooks."});
  } else if (const auto& [on, where] = last["sandbox"]; on == "true") {
    found.push_back({"claude", failed,
                     where + " turns on Claude Code's own sandbox, and odh cannot "
                             "make one inside it",
                     "Set sandbox.enabled to false there."});
  } else if (last["env"].first != Json(setup::claude_prefix(context.install)).dump()) {
    found.push_back(
        {"claude", failed,
         std::string(setup::kPrefixVariable) + " is not odh's, so every command is blocked",
         "Remove it from your settings and the project's, and run `odh setup claude`."});
  } else {
    found.push_back({"claude", ok, "the hooks and the shell prefix are in " + own});
  }
}

void check_codex(const Examination& at, Findings& found) {
  if (!has_hooks(at, "codex", found)) return;
  const auto program = find_agent(at, "codex", found);
  if (!program) return;
  const std::string command = setup::hook_command(context_of(at), "codex");
  const auto runs = [&](const Json& hook) {
    return text_in(hook, "command") == command && hook.at("enabled").as_bool() &&
           contains({"trusted", "managed"}, hook.at("trustStatus").as_string()) &&
           hook.at("eventName").as_string() == "preToolUse";
  };
  if (std::ranges::any_of(setup::codex_hooks(*program, agents_env(at), at.folder), runs)) {
    found.push_back({"codex", ok, "Codex runs odh's hook"});
  } else {
    found.push_back({"codex", failed,
                     "Codex does not run odh's hook, so commands do not go through odh",
                     "Start Codex, and trust and enable odh's hooks in /hooks."});
  }
}

}  // namespace odh::cli
