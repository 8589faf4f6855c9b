#pragma once

#include <mutex>
#include <string>

#include "inside/messages.h"

namespace odh::inside {

struct Reading {
  std::int64_t cpu_us = 0, memory = 0, memory_limit = 0;
};

/// From the container's cgroup, in the file system at `root`. If it has none of its own, from the
/// processes that it sees.
Reading take_reading(const std::string& root, const std::string& container);

/// Thread-safe.
class Meter {
 public:
  /// The CPU's share is that since the last call. If that was long ago, it waits a moment.
  Usage measure(const std::string& container);

 private:
  std::mutex mutex_;
  std::int64_t read_at_ = 0, cpu_us_ = 0;
  Usage last_;
};

}  // namespace odh::inside
