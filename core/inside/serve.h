#pragma once

#include <stop_token>

namespace odh::inside {

/// Is the container's end of the link, on stdin and stdout, with a thread for each request. When
/// the link is over, it waits for its commands to end, and exits.
[[noreturn]] void serve(bool with_agent, const std::stop_token& stop);

}  // namespace odh::inside
