#pragma once

#include <cstdint>
#include <vector>

namespace odh::agents {

/// The TCP ports that this process's parent listens on, where the system tells.
std::vector<std::uint16_t> ports_of_parent();

}  // namespace odh::agents
