#pragma once

#include <cstddef>

#include "base/fd.h"

// What the proxy needs only on Linux.
namespace odh::egress {

/// Keeps signals from the calling thread: they belong to others, and splice has no flag to
/// suppress SIGPIPE.
void shield_from_signals();

/// For loopback sockets. Where BBR is the default, its pacing timers halve the rate there.
void stop_pacing(int socket);

/// Receives one byte, and the descriptor that it carries, if any. Only the guard sends one.
std::ptrdiff_t receive_descriptor(int socket, Fd& carried);

}  // namespace odh::egress
