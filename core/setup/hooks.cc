#include "setup/hooks.h"

#include "setup/changes.h"

namespace odh::setup {
namespace {

constexpr const char* kEvents[] = {"PreToolUse", "SessionStart", "SessionEnd"};
constexpr std::string_view kPrefixEnding = "/libexec/odh/claude-prefix";

Path prefix_path() {
  return {"env", kPrefixVariable};
}

void add_prefix(const Context& context, Document& settings) {
  const std::string ours = claude_prefix(context.install);
  for (const auto& other : {settings.text_at(prefix_path()), context.env.get(kPrefixVariable)}) {
    if (other.empty() || other.ends_with(kPrefixEnding)) continue;
    throw Error(std::string(kPrefixVariable) + " is already " + other +
                ", and odh needs it. Nothing was changed. Remove it from your environment and " +
                settings.name() + ", and try again.");
  }
  if (ours.find(" -") != std::string::npos) {
    throw Error("Claude Code would split " + ours + " at its \" -\". Install odh elsewhere.");
  }
  settings.set(prefix_path(), ours);
}

}  // namespace

std::string agent_title(const std::string& agent) {
  return agent == "claude" ? "Claude Code" : "Codex";
}

std::string agent_folder(const Environment& env, const std::string& agent) {
  const std::string moved = env.path(agent == "claude" ? "CLAUDE_CONFIG_DIR" : "CODEX_HOME");
  return moved.empty() ? env.home() + "/." + agent : moved;
}

std::string hooks_file(const Environment& env, const std::string& agent) {
  return agent_folder(env, agent) + (agent == "claude" ? "/settings.json" : "/hooks.json");
}

std::string hook_command(const Context& context, const std::string& agent) {
  // Codex hands this to the user's shell, of whatever syntax, and blocks only with a reason.
  return "/bin/sh -c '\"$0\" hook " + agent +
         " || { [ $? = 2 ] || echo odh could not sandbox this command. Run odh doctor. >&2; "
         "exit 2; }' " +
         shell_quote(context.program());
}

bool is_our_hook(const Json& group) {
  const Json* hooks = group.find("hooks");
  if (hooks == nullptr || !hooks->is_array() || hooks->as_array().size() != 1) return false;
  return hooks->dump().find("odh could not sandbox this command") != std::string::npos;
}

std::string claude_prefix(const Install& install) {
  return install.prefix + std::string(kPrefixEnding);
}

std::string codex_rules(const Context& context) {
  const std::string start = R"(prefix_rule(pattern=["exec", )" + Json(context.program()).dump() +
                            R"(, "hook", "codex", )";
  return "# Written by `odh setup codex`. What odh's hook has rewritten runs in odh's sandbox,\n"
         "# which cannot be made inside Codex's.\n" +
         start + "\"--\"], decision=\"allow\")\n" + start +
         "\"--ask\", \"--\"], decision=\"prompt\")\n";
}

std::string codex_rules_file(const Environment& env) {
  return agent_folder(env, "codex") + "/rules/odh.rules";
}

Outcome set_up_hooks(const Context& context, const std::string& agent) {
  if (kSystem == System::windows) {
    throw Error("odh cannot sandbox " + agent_title(agent) + " on Windows. Run both in WSL.");
  }
  Changes changes(context.journal(agent), is_our_hook);
  Document& settings = changes.open(hooks_file(context.env, agent));
  const Json hook = Json::Object{{"type", "command"}, {"command", hook_command(context, agent)}};
  for (const std::string event : kEvents) {
    Json::Object group = {{"hooks", Json::Array(1, hook)}};
    if (event == "PreToolUse") {
      group.emplace(group.begin(), "matcher", agent == "claude" ? "Bash|Monitor" : "^Bash$");
    }
    settings.set({"hooks", event, kOurs}, group);
  }
  if (agent == "claude") add_prefix(context, settings);
  Outcome outcome{changes.save(false)};
  if (agent == "claude") {
    outcome.notes.emplace_back("Restart Claude Code.");
    return outcome;
  }
  if (write_settings(codex_rules_file(context.env), codex_rules(context))) {
    outcome.changed.push_back(codex_rules_file(context.env));
  }
  outcome.notes.emplace_back(
      "Restart Codex, and trust odh's hooks in /hooks. Until then it does not run them, and "
      "commands do not go through odh. `odh doctor` checks this.");
  return outcome;
}

Outcome undo_hooks(const Context& context, const std::string& agent) {
  Changes changes(context.journal(agent), is_our_hook);
  changes.revert();
  // A file from another machine has hooks that the journal does not know of.
  Document& settings = changes.open(hooks_file(context.env, agent));
  for (const char* event : kEvents) {
    settings.erase({"hooks", event, kOurs});
    // The user may have put a hook of their own beside odh's.
    for (int group = 0; settings.get({"hooks", event, std::to_string(group)}); ++group) {
      const Path list = {"hooks", event, std::to_string(group), "hooks"};
      for (int at = 0; const auto hook = settings.get(list + std::to_string(at)); ++at) {
        if (is_our_hook(Json::Object{{"hooks", Json::Array(1, *hook)}}))
          settings.erase(list + std::to_string(at--));
      }
    }
  }
  if (settings.text_at(prefix_path()).ends_with(kPrefixEnding)) settings.erase(prefix_path());
  Outcome outcome{changes.save(true)};
  if (agent == "codex" && write_settings(codex_rules_file(context.env), std::nullopt)) {
    outcome.changed.push_back(codex_rules_file(context.env));
  }
  return outcome;
}

}  // namespace odh::setup
