#pragma once

#include <cstdint>

namespace odh::access {

/// Whether this user owns the client's end of a loopback connection between these ports.
bool peer_is_same_user(std::uint16_t peer_port, std::uint16_t server_port);

}  // namespace odh::access
