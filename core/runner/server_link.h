#pragma once

#include "base/channel.h"
#include "protocol/messages.h"
#include "runner/launcher.h"

namespace odh::runner {

struct Answer {
  Channel server;
  Message reply;  ///< A Plan or a Refusal.
  Launched guessed;
};

/// Sends the request to the server that holds its scope; else to the user's server; else to a
/// private one that it starts. Throws Error.
Answer ask_server(const protocol::Request& request);

/// The next Plan or Refusal; nothing if the server hangs up. Throws Error if it stays silent.
/// Launches a Guess that comes first.
std::optional<Message> await_reply(const Channel& server, Launched& guessed);

}  // namespace odh::runner
