#pragma once

#include <functional>
#include <span>

#include "egress/address.h"
#include "egress/stream.h"

// Making and taking TCP connections on the loop.
namespace odh::egress {

StreamPtr tcp_stream(Loop& loop, Fd socket);

/// Connects to the first of `addresses` that answers; there must be one. A slow address gets a
/// short head start on the next, so that a broken IPv6 route costs little.
Task<StreamPtr> connect_any(Loop& loop, std::span<const Address> addresses, std::uint16_t port);

/// Hands each connection to `handle` until it is cancelled. Does nothing before the loop's next
/// turn, so any thread that has entered the loop may start it.
Task<> accept_all(Loop& loop, Fd listener, std::function<void(StreamPtr)> handle);

}  // namespace odh::egress
