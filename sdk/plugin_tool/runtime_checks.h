#pragma once

#include "plugin_tool/isolated.h"

namespace odh::plugin_tool {

/// Those of `run_runtime_checks`, for the child's side.
IsolatedChecks runtime_checks();

/// The conformance suite of odh.runtime/1, on the plugin's real engine. `image` needs a POSIX shell
/// and its tools. A companion is tried on `engine`, a value of plugins.runtime.
void run_runtime_checks(Candidate plugin, const std::string& image, const std::string& engine,
                        Findings& findings);

}  // namespace odh::plugin_tool
