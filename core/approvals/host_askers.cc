#include "approvals/host_askers.h"

#include <map>

namespace odh::approvals {

struct HostAskers::Run {
  using Target = std::pair<std::string, std::uint16_t>;
  static constexpr std::size_t kMaxRemembered = 1024;
  static constexpr std::size_t kMaxWaiting = 1024;  ///< Connections that gave up stay counted.

  Decide decide;
  std::stop_source stop;
  std::mutex mutex;
  std::map<Target, std::vector<Answer>> pending;
  std::map<Target, Decision> decided;

  bool has_room_for(const Target& target) const {
    const auto waiting = pending.find(target);
    if (waiting == pending.end()) return pending.size() < kMaxPendingPerRun;
    return waiting->second.size() < kMaxWaiting;
  }

  void work_on(const Target& target) {
    Decision decision;
    try {
      decision = decide(target.first, target.second, stop.get_token());
    } catch (const std::exception& error) {
      decision.reason = std::string("asking about it failed: ") + error.what();
    }
    std::unique_lock lock(mutex);
    if (decision.deliberate && decided.size() < kMaxRemembered) decided[target] = decision;
    const auto answers = pending.extract(target);
    lock.unlock();
    for (const Answer& answer : answers.mapped()) answer(decision.allowed(), decision.reason);
  }
};

bool HostAskers::start(std::function<void()> work) try {
  const std::lock_guard lock(mutex_);
  workers_.remove_if([](const std::future<void>& worker) {
    return worker.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (workers_.size() >= kMaxPending) return false;
  workers_.push_back(std::async(std::launch::async, std::move(work)));
  return true;
} catch (const std::system_error&) {
  return false;
}

AskHost HostAskers::for_run(Decide decide) {
  const auto run = std::make_shared<Run>();
  run->decide = std::move(decide);
  const std::shared_ptr<void> stop_at_end(nullptr, [run](void*) { run->stop.request_stop(); });

  return [this, run, stop_at_end](const std::string& host, std::uint16_t port, Answer answer) {
    const Run::Target target{host, port};
    std::unique_lock lock(run->mutex);
    Decision decision{.reason = "too many questions are waiting for an answer"};
    if (const auto known = run->decided.find(target); known != run->decided.end()) {
      decision = known->second;
    } else if (run->has_room_for(target) &&
               (run->pending.contains(target) || start([run, target] { run->work_on(target); }))) {
      run->pending[target].push_back(std::move(answer));
      return;
    }
    lock.unlock();
    answer(decision.allowed(), decision.reason);
  };
}

}  // namespace odh::approvals
