#pragma once

#include <cstdint>
#include <optional>

#include "base/fd.h"
#include "base/locations.h"

namespace odh::access {

/// Makes this process the one server of a state folder, until it is destroyed or the process dies.
class ServerLock {
 public:
  /// Throws Error if there is one already.
  explicit ServerLock(const Locations& locations);

  void announce(std::uint16_t port) const;

 private:
  Fd file_;
};

/// The port of the running server, if there is one. Costs three system calls, and is never stale.
std::optional<std::uint16_t> server_port(const Locations& locations);

}  // namespace odh::access
