#pragma once

#include <cstdint>

namespace odh {

/// Whether anything in this network namespace listens on a TCP port. It asks the kernel, and
/// makes no connection.
bool is_listening(std::uint16_t port);

}  // namespace odh
