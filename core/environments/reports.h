#pragma once

#include <algorithm>
#include <map>
#include <mutex>

#include "environments/registry.h"

namespace odh::environments {

/// When runtimes last reported a workload, by its name; under `all_on` for all in one place, and
/// under "" for all. Thread-safe.
class Reports {
 public:
  static std::string all_on(const std::string& node) { return "@" + node; }

  void add(const std::string& name) {
    constexpr std::size_t kMostNames = 10'000;
    const std::lock_guard lock(mutex_);
    times_[times_.size() < kMostNames ? name : ""] = ++clock_;
  }

  std::int64_t of(const Record& record) {
    const std::lock_guard lock(mutex_);
    return std::max(
        {times_[record.name()], times_[all_on(record.node + record.place)], times_[""]});
  }

 private:
  std::mutex mutex_;
  std::int64_t clock_ = 0;
  std::map<std::string, std::int64_t> times_;
};

}  // namespace odh::environments
