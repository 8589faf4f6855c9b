#pragma once

#include <cstdint>
#include <optional>

#include "base/file_lock.h"
#include "base/locations.h"

namespace odh::access {

/// Makes this process the one server of a state folder, until it is destroyed or the process dies.
class ServerLock {
 public:
  /// Throws Error if there is one already.
  explicit ServerLock(const Locations& locations);

  void announce(std::uint16_t port) const;

 private:
  LockFile file_;
};

/// The port of the running server, if there is one. It is cheap, and never stale.
std::optional<std::uint16_t> server_port(const Locations& locations);

}  // namespace odh::access
