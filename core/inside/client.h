#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "base/fd.h"
#include "inside/messages.h"

// The host's end of one command or connection in a container.
namespace odh::inside {

struct Caller {
  int in = -1;  ///< Borrowed; -1 is empty.
  std::function<void(int stream, std::string_view bytes)> output;
  int signals = -1;  ///< From watch_signals. SIGWINCH passes on the size of `in`.
  std::stop_token stop;
  int timeout_ms = -1;
};

/// Whether the helper answers on a new stream.
bool is_ready(int stream, const std::stop_token& stop);

/// Runs it on a stream that is ready, and returns its status. Throws Error, which ends the command,
/// if it is stopped, its time is up or the link is lost.
int run_command(Fd stream, const Start& start, const Caller& caller);

/// Makes a new stream, whose Ready has not been read, a plain pipe to that address as the container
/// sees it. "" is its loopback. The result blocks, and passes on the end of either direction.
/// Throws Error.
Fd dial(Fd stream, const std::string& host, std::uint16_t port, const std::stop_token& stop);

/// On a new stream. Throws Error.
Usage usage_of(const Fd& stream, const std::string& container);

Resize size_of(int terminal);

}  // namespace odh::inside
