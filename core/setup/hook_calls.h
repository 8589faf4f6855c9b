#pragma once

#include <string>

#include "base/json.h"
#include "setup/setup.h"

// `odh hook`: what Claude Code and Codex call. Any exception must block the command.
namespace odh::setup {

/// Answers one event. `folder` is the hook's current folder. Null means nothing to say.
Json answer_hook(const Context& context, const std::string& agent, const Json& event,
                 const std::string& folder);

}  // namespace odh::setup
