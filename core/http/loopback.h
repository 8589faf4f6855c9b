#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fd.h"

namespace odh::http {

/// One port on 127.0.0.1 and, if the machine has it, on ::1: a browser may take localhost to mean
/// either, so no other program may be left holding one.
struct Loopback {
  std::uint16_t port = 0;
  std::vector<Fd> listeners;

  /// Port 0 takes a free one. Throws SystemError.
  static Loopback listen(std::uint16_t port);
};

/// The start of the body that 127.0.0.1:`port` returns for a GET of `target`. Throws Error.
std::string get_from_loopback(std::uint16_t port, const std::string& target);

}  // namespace odh::http
