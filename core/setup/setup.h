#pragma once

#include <string>

#include "base/environment.h"
#include "base/locations.h"
#include "base/text.h"

// Wires agents to the sandbox. Each function is safe to repeat, and throws UsageError, with nothing
// changed, for a file that it cannot read.
namespace odh::setup {

struct Context {
  Environment env;
  Locations locations;
  Install install;

  /// Holds a journal for each agent that is set up.
  std::string journals() const { return locations.state_dir + "/setup"; }
  std::string journal(const std::string& agent) const { return journals() + "/" + agent + ".json"; }
  std::string program() const { return install.bin_dir() + "/odh" + kProgramSuffix; }
};

struct Outcome {
  Strings changed;  ///< Files that were written or removed.
  Strings notes;
  std::string mode;
};

/// `mode` is "wrap", "tool", or "" for the one that is set, else "wrap".
Outcome set_up_opencode(const Context& context, const std::string& mode);
Outcome undo_opencode(const Context& context);

/// `agent` is "claude" or "codex".
Outcome set_up_hooks(const Context& context, const std::string& agent);
Outcome undo_hooks(const Context& context, const std::string& agent);

/// Writes a config that sets nothing, unless the user has one.
void add_own_config(const Context& context, Outcome& outcome);
/// Removes it if it is unedited and no agent is still set up.
void remove_own_config(const Context& context, Outcome& outcome);

}  // namespace odh::setup
