#pragma once

#include <cstdint>

#include "http/message.h"

namespace odh::http {

/// What every connection of one server shares.
struct Service {
  Handler handler;
  Fields common_headers;  ///< Sent with every reply, refusals included.
  int stop_fd = -1;       ///< Becomes readable when the server stops.
};

/// Answers requests on a borrowed socket until it closes, idles, misbehaves or is detached.
void serve_connection(int socket, std::uint16_t peer_port, const Service& service);

}  // namespace odh::http
