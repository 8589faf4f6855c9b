#pragma once

#include <cstdint>
#include <map>

#include "store/event_bus.h"
#include "store/run_log.h"

namespace odh::store {

/// Publishes "run" for what other processes write to the log from now on. Not thread-safe.
class RunFollower {
 public:
  RunFollower(RunLog& log, EventBus& events);

  /// Publishes each run that has started, ended or gained a denial since the last call.
  void poll();

 private:
  RunLog& log_;
  EventBus& events_;
  std::int64_t newest_ = 0;
  std::map<std::int64_t, std::int64_t> running_;  ///< Run to the denial count last published.
};

}  // namespace odh::store
