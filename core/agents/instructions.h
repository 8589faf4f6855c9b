#pragma once

#include <string>

#include "agents/opencode_config.h"

// Files that OpenCode reads by itself, and shows to the model.
namespace odh::agents {

/// The files of instructions, in `folder` or above it, that are links.
Strings linked_instructions(const std::string& folder);

/// All that the project's `instructions` and `{file:}` values name, and those of the user's
/// `instructions` that are reached through a link in the workspace.
Strings configured_instructions(const OpenCodeConfig& files, const std::string& home,
                                const std::string& directory, const std::string& workspace);

}  // namespace odh::agents
