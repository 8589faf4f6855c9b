#pragma once

#include <cstdint>
#include <string>

namespace odh::guard {

/// Joins stdin and stdout to `host` through the run's proxy, as ssh's ProxyCommand.
/// Returns the exit status.
int tunnel(std::uint16_t proxy_port, const std::string& host, const std::string& port);

}  // namespace odh::guard
