#pragma once

#include <span>

#include "base/fd.h"

namespace odh {

struct Polled {
  int socket = -1;
  bool wants_read = true, wants_write = false;
  /// The answer: whether that call would return at once, be it with an error.
  bool readable = false, writable = false;
};

/// Waits until one of `sockets` is ready, for at most `timeout_ms`; -1 waits without limit. False
/// if none is, which may also happen early. On Windows it takes nothing but sockets and bells.
bool poll_sockets(std::span<Polled> sockets, int timeout_ms);
bool poll_socket(Polled socket, int timeout_ms);

/// Lets any thread wake one that polls: `fd` is readable from a ring until the next `clear`.
class Bell {
 public:
  Bell();
  int fd() const { return heard_.get(); }
  void ring() const;
  void clear() const;

 private:
  Fd heard_, rung_;
};

}  // namespace odh
