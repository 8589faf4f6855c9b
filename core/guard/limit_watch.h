#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "protocol/messages.h"

namespace odh::guard {

/// Holds the sandbox to its limits, by ending its processes. It has a thread of its own, which runs
/// until the guard exits, so that nothing that holds up the guard's main loop lifts a limit.
class LimitWatch {
 public:
  struct Hit {
    Denial denial;
    protocol::Exited exit;
  };

  explicit LimitWatch(const protocol::Limits& limits) : limits_(limits) {}

  void start();
  void check_processes();
  /// Stops the clock. Returns the first limit that was hit, if any.
  std::optional<Hit> finish();

 private:
  [[noreturn]] void watch(std::int64_t deadline_ms);
  void check_time(std::int64_t overdue_ms);
  void stop_at(const std::optional<Denial>& limit);

  const protocol::Limits limits_;
  std::mutex mutex_;
  bool timing_ = true;
  std::optional<Hit> hit_;
};

}  // namespace odh::guard
