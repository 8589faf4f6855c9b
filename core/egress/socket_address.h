#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <string>

#include "base/fd.h"
#include "egress/address.h"

namespace odh::egress {

/// An address and port as the system calls take them.
class SocketAddress {
 public:
  SocketAddress(const Address& address, std::uint16_t port);

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  socklen_t size() const;
  /// A TCP socket of this address's family.
  Fd new_socket() const;

 private:
  sockaddr_storage storage_{};
};

Fd listen_tcp(const Address& address, std::uint16_t port);

/// Asks the system's resolver, and blocks until it answers. Throws if there is no address.
Addresses look_up(const std::string& name);

/// The addresses of this host's interfaces.
Addresses own_addresses();

}  // namespace odh::egress
