#pragma once

#include <string>

#include "base/json.h"
#include "setup/setup.h"

// `odh hook`: what Claude Code and Codex call. Any exception must block the command.
namespace odh::setup {

/// Answers one event. `folder` is the hook's current folder. Null means nothing to say.
Json answer_hook(const Context& context, const std::string& agent, const Json& event,
                 const std::string& folder);

/// Becomes the `odh run` for a command that the hook or Claude Code's prefix sent on. `access` is
/// as in CodexTurn.
[[noreturn]] void run_hooked(const Context& context, const std::string& agent,
                             const std::string& session, const std::string& access,
                             const std::string& command);

}  // namespace odh::setup
