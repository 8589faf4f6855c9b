#include "store/run_follower.h"

namespace odh::store {
namespace {

constexpr std::int64_t kNeverPublished = -1;

}  // namespace

RunFollower::RunFollower(RunLog& log, EventBus& events) : log_(log), events_(events) {
  for (const RunRecord& run : log_.list(1)) newest_ = run.id;
  for (const std::int64_t id : log_.foreign_runs(0, true)) running_[id] = kNeverPublished;
}

void RunFollower::poll() {
  for (const std::int64_t id : log_.foreign_runs(newest_, false)) {
    running_[id] = kNeverPublished;
    newest_ = id;
  }
  for (auto entry = running_.begin(); entry != running_.end();) {
    const auto run = log_.find(entry->first);
    if (run && (!run->running() || run->denial_count != entry->second)) {
      entry->second = run->denial_count;
      events_.publish("run", [&] { return to_json(*run); });
    }
    entry = run && run->running() ? std::next(entry) : running_.erase(entry);
  }
}

}  // namespace odh::store
