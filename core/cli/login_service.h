#pragma once

#include <cstdint>

#include "cli/command.h"

namespace odh::cli {

/// The port of the running server. It waits for a login service that is starting. Throws Error,
/// which says how to start one.
std::uint16_t find_server(const Invocation& call);

}  // namespace odh::cli
