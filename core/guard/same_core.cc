#include "guard/same_core.h"

#include "base/clock.h"

namespace odh::guard {

void SameCore::with(pid_t thread, const std::function<void()>& work) {
  constexpr int kLongRun = 8;
  const int core = ::sched_getcpu();
  cpu_set_t theirs;
  if (::sched_getaffinity(thread, sizeof theirs, &theirs) < 0 || !CPU_ISSET(core, &theirs)) {
    return work();
  }
  if (serving_ == 0) {
    CPU_ZERO(&core_);
    CPU_SET(core, &core_);
    ::sched_setaffinity(0, sizeof core_, &core_);
    serving_ = thread;
    since_ms_ = steady_ms();
  }
  ::sched_setaffinity(thread, sizeof core_, &core_);
  work();
  ::sched_setaffinity(thread, sizeof theirs, &theirs);
  // Staying saves two calls a file, but only a run of files from one thread is worth it.
  const std::int64_t now = steady_ms();
  run_ = thread == last_ && now - last_ms_ <= 1 ? run_ + 1 : 0;
  last_ = thread;
  last_ms_ = now;
  if (run_ < kLongRun) before_call(0);
}

void SameCore::before_call(pid_t thread) {
  // A reply wakes its caller on the guard's core, so a guard that stayed put would herd them all.
  constexpr std::int64_t kLongestStayMs = 4;
  if (serving_ == 0 || (thread == serving_ && steady_ms() - since_ms_ < kLongestStayMs)) return;
  serving_ = 0;
  ::sched_setaffinity(0, sizeof own_, &own_);
}

}  // namespace odh::guard
