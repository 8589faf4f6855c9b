#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"

// Codex judges the rewritten command, so the hook applies what the user told Codex about the
// original.
namespace odh::setup {

struct CodexTurn {
  std::string access = "unknown";  ///< Or "read" or "write".
  bool asks_always = false;
};

/// The settings of the latest turn in a transcript, which need not exist.
CodexTurn codex_turn(const std::string& transcript);

/// The words of each simple command in a script. It errs towards finding too many.
std::vector<Strings> simple_commands(std::string_view script);

/// Whether Codex would ask before `script`. Throws Error if a rule of the user's forbids it, or if
/// Codex, which evaluates them, cannot be run.
bool codex_rules_ask(const Environment& env, const std::string& workspace, std::string_view script);

}  // namespace odh::setup
