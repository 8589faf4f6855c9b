#pragma once

#include <sched.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>

namespace odh::guard {

/// Keeps the guard and a waiting caller on one core. Passing a descriptor wakes each of them in
/// turn, and waking an idle core costs more than the whole call.
class SameCore {
 public:
  SameCore() { ::sched_getaffinity(0, sizeof own_, &own_); }

  /// Runs `work` with `thread` held to the guard's core. The guard may stay there afterwards.
  void with(pid_t thread, const std::function<void()>& work);

  /// Frees the guard, unless `thread` is the one that it has just been serving.
  void before_call(pid_t thread);

 private:
  cpu_set_t own_{}, core_{};
  pid_t serving_ = 0, last_ = 0;
  std::int64_t since_ms_ = 0, last_ms_ = 0, run_ = 0;
};

}  // namespace odh::guard
