#pragma once

#include <optional>
#include <string>

#include "base/environment.h"
#include "base/json.h"

// Asks the real agents what they make of the current folder. Both take at most a minute, leave
// nothing running, and throw Error if the agent does not answer.
namespace odh::setup {

/// What odh's plugin reports once `opencode serve` has loaded `project`; nothing if OpenCode
/// loaded the project without it. `scratch` is a private folder.
std::optional<Json> opencode_report(const std::string& program, Environment env,
                                    const std::string& project, const std::string& scratch);

/// The hooks that Codex knows in `project`, as its app server lists them.
Json::Array codex_hooks(const std::string& program, const Environment& env,
                        const std::string& project);

}  // namespace odh::setup
