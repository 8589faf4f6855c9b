#include "store/run_follower.h"

#include <algorithm>

namespace odh::store {
namespace {

constexpr std::int64_t kNeverPublished = -1;
/// No index holds the running ones, since every run would pay for it.
constexpr std::int64_t kLookBack = 20'000;

std::int64_t newest_in(RunLog& log) {
  const std::vector<RunRecord> last = log.list(1);
  return last.empty() ? 0 : last.front().id;
}

}  // namespace

RunFollower::RunFollower(RunLog& log, EventBus& events) : log_(log), events_(events) {
  newest_ = newest_in(log_);
  for (const std::int64_t id : log_.foreign_runs(newest_ - kLookBack, true))
    running_[id] = kNeverPublished;
}

void RunFollower::poll() {
  const std::int64_t seen = newest_in(log_);
  for (const std::int64_t id : log_.foreign_runs(newest_, false)) {
    running_[id] = kNeverPublished;
    newest_ = id;
  }
  newest_ = std::max(newest_, seen);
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
