#pragma once

#include <cstdint>
#include <vector>

#include "base/fd.h"
#include "protocol/guard_spec.h"

// The sandbox's own loopback, where its only ways in and out end.
namespace odh::guard {

struct Doors {
  std::vector<Fd> for_server;  ///< As protocol::Ready lists them.
  Fd dialer;                   ///< Where the server asks for connections to exposed ports.
};
Doors open_doors(const protocol::GuardSpec& spec);

/// Waits until the server has bound the host ports that the guard could not.
void wait_for_low_ports(const protocol::GuardSpec& spec);

/// Answers one request on the dialer. False once the server has gone.
bool dial_for_server(int dialer);

/// Connects to a port on this loopback; empty if nothing listens.
Fd connect_loopback(std::uint16_t port);

}  // namespace odh::guard
