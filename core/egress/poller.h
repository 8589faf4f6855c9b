#pragma once

#include <memory>

#include "base/poll.h"
#include "egress/wait_queue.h"

namespace odh::egress {

/// Who waits on one socket. Try the operation before waiting, since only a change is sure to wake
/// a waiter, and again after, since it may be woken for nothing.
struct Watch {
  WaitQueue readable, writable, failed;
};

/// Tells the loop which sockets are ready. The loop's lock is held for every call but `wait`.
class Poller {
 public:
  /// Whether a `wait` that is under way also serves those who start waiting during it.
  static const bool kSeesNewWaiters;

  explicit Poller(const Bell& bell);
  ~Poller();

  void watch(int socket, Watch& watch);
  void forget(int socket);

  /// A turn is these three, in order.
  void prepare();
  void wait(int timeout_ms);
  /// Moves those whose sockets are ready to `ready`, and says whether the bell rang.
  bool deliver(WaitQueue& ready);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::egress
