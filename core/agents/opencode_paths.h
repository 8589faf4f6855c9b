#pragma once

#include <string>

#include "agents/opencode_config.h"
#include "config/config.h"

namespace odh::agents {

/// Adds what OpenCode's own files need: its code and config stay read-only wherever they lie, its
/// passwords are hidden, and what it points the model to can be read.
void add_opencode_paths(config::Sandbox& settings, const Environment& env,
                        const OpenCodeConfig& files, const std::string& directory,
                        const std::string& workspace);

/// Whether a real path is a plan, which OpenCode has the model write beside its config.
bool is_plan_file(const std::string& path, const Environment& env, const std::string& workspace);

}  // namespace odh::agents
