#pragma once

#include <cstdint>
#include <string>

#include "base/socket.h"
#include "egress/address.h"

struct sockaddr;

namespace odh::egress {

/// Asks the system's resolver, and blocks until it answers. Throws if there is no address.
Addresses look_up(const std::string& name);

/// The addresses of this host's interfaces.
Addresses own_addresses();

/// Adds `address` if it is an IP address. It may be null.
void append(Addresses& addresses, const sockaddr* address);

}  // namespace odh::egress
