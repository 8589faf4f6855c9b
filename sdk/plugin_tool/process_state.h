#pragma once

#include <map>
#include <string>

namespace odh::plugin_tool {

/// What a plugin must leave alone, by a name for each part.
std::map<std::string, std::string> process_state();

}  // namespace odh::plugin_tool
