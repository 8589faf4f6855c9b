#pragma once

#include "plugin_tool/candidate.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {

/// Checks the ABI. None of the plugin's code runs in this process.
Findings validate(const Candidate& plugin);

}  // namespace odh::plugin_tool
