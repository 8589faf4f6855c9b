#pragma once

#include <map>
#include <string>

namespace odh::plugin_tool {

/// What a plugin must leave alone, by a name for each part.
using ProcessState = std::map<std::string, std::string>;
ProcessState process_state();

/// The parts that differ by system.
ProcessState system_process_state();

}  // namespace odh::plugin_tool
