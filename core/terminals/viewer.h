#pragma once

#include <memory>

#include "terminals/terminal.h"

namespace odh::terminals {

/// The most output that a page has been sent and has not yet said that it drew.
inline constexpr std::size_t kWindow = 256 << 10;

/// Shows a terminal on a WebSocket until one of them ends. `head` completes the handshake.
Task<> view(egress::Loop& loop, std::shared_ptr<Terminal> terminal, Fd socket, std::string head);

}  // namespace odh::terminals
