#pragma once

#include "base/channel.h"
#include "runner/outcome.h"

// The runner's dealings with the server once it has a plan.
namespace odh::runner {

void relay(const Message& message, const Channel& to);

enum class News : std::uint8_t { server_gone, scope_ended, other };

/// Deals with the server's next message.
News hear_server(const Channel& server, Outcome& outcome, const Channel* guard = nullptr);

/// Tells the server how the run ended, and waits until that is in the log.
void record(const Channel& server, Outcome& outcome, const Channel* guard = nullptr);

}  // namespace odh::runner
