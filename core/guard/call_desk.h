#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <optional>
#include <thread>

#include "guard/context.h"
#include "guard/same_core.h"

namespace odh::guard {

/// Takes intercepted calls from the kernel and delivers their replies.
class CallDesk {
 public:
  CallDesk(Context& context, Fd listener);

  int fd() const { return listener_.get(); }

  /// The next call, once fd() is readable. Nothing if a signal has withdrawn it.
  std::optional<Call> take();
  void answer(Call call);

  /// While this holds, call tend() every few milliseconds.
  bool has_waiting() const { return !waiting_.empty(); }
  /// Interrupts waiting work whose caller has a signal to handle, or has gone.
  void tend();

 private:
  struct Waiting {
    explicit Waiting(Call waiting) : call(std::move(waiting)) {}
    Call call;
    std::thread thread;
    std::atomic<bool> done = false;
    std::optional<Reply> undelivered;
  };
  /// A call that was performed, but whose caller a signal had already taken away.
  struct Undelivered {
    Call call;
    Reply reply;
    std::int64_t since_ms;
  };

  bool deliver(const Call& call, const Reply& reply, SameCore* same_core = nullptr) const;
  void keep_for_restart(Call call, Reply reply);
  void collect_finished();
  /// Ends the work on a call that `thread` has left, so that its restart finds what was done.
  void settle(pid_t thread);
  Reply reply_to(Call& call);

  Context& context_;
  Fd listener_;
  SameCore same_core_;  ///< For the main thread alone.
  std::list<Waiting> waiting_;
  std::list<Undelivered> undelivered_;
};

}  // namespace odh::guard
