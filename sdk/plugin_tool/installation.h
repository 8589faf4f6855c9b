#pragma once

#include "config/config.h"
#include "plugin_tool/candidate.h"

namespace odh::plugin_tool {

/// Puts a valid plugin in the drop-in folder as NAME.so, in one step, and returns that path.
/// Throws Error if another file has the name, or if odh would not trust the folder.
std::string install_plugin(const Candidate& plugin, const config::Config& config,
                           const Locations& locations);

}  // namespace odh::plugin_tool
