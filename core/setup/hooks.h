#pragma once

#include <string>

#include "base/json.h"
#include "setup/setup.h"

// What setup puts into the files of Claude Code and Codex. `agent` is "claude" or "codex".
namespace odh::setup {

inline constexpr const char* kPrefixVariable = "CLAUDE_CODE_SHELL_PREFIX";

std::string agent_title(const std::string& agent);
std::string agent_folder(const Environment& env, const std::string& agent);
std::string hooks_file(const Environment& env, const std::string& agent);

/// The shell command of every hook. It exits 2, which blocks, also if odh is missing or crashes.
std::string hook_command(const Context& context, const std::string& agent);

/// Whether an item of an event's list is odh's, from any install.
bool is_our_hook(const Json& group);

std::string claude_prefix(const Install& install);

/// odh cannot make a sandbox inside Codex's. These rules take odh's one entry point out of it.
std::string codex_rules(const Context& context);
std::string codex_rules_file(const Environment& env);

}  // namespace odh::setup
