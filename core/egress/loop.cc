#include "egress/loop.h"

#include <algorithm>
#include <chrono>

#include "base/clock.h"
#include "egress/system_extras.h"

namespace odh::egress {

void Mailbox::post(std::function<void()> work) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  work_.push_back(std::move(work));
  bell_.ring();
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  work_.clear();
}

std::vector<std::function<void()>> Mailbox::collect() {
  const std::lock_guard lock(mutex_);
  bell_.clear();
  return std::exchange(work_, {});
}

Loop::Loop() {
  poller_.prepare();
  thread_ = std::thread([this] { run(); });
}

void Loop::stop() {
  if (!thread_.joinable()) return;
  mailbox_->post([this] { stopping_ = true; });
  thread_.join();
  mailbox_->close();
}

// A busy loop would retake a plain mutex before a waiting thread had woken up.
std::unique_lock<std::mutex> Loop::lock() {
  const std::lock_guard next_in_line(turnstile_);
  return std::unique_lock(mutex_);
}

void Loop::enter(const std::function<void()>& work) {
  const auto held = lock();
  work();
  if (!ready_.empty() || !Poller::kSeesNewWaiters) mailbox_->bell_.ring();
}

Task<> Loop::sleep(int ms) {
  WaitQueue due;
  const auto withdraw = [this, timer = timers_.emplace(steady_ms() + ms, &due)](WaitQueue*) {
    timers_.erase(timer);
  };
  const std::unique_ptr<WaitQueue, decltype(withdraw)> on_exit(&due, withdraw);
  co_await due.wait();
}

int Loop::idle_ms() const {
  if (!ready_.empty()) return 0;
  if (timers_.empty()) return -1;
  return static_cast<int>(std::max<std::int64_t>(0, timers_.begin()->first - steady_ms()));
}

void Loop::resume_ready() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kSlice{1};
  WaitQueue turn, postponed;
  ready_.move_to(turn);
  for (std::map<std::size_t, Clock::duration> spent; !turn.empty();) {
    Clock::duration& by_party = spent[turn.first_party()];
    if (by_party >= kSlice) {
      turn.move_first_to(postponed);
      continue;
    }
    const Clock::time_point began = Clock::now();
    turn.resume_first();
    by_party += Clock::now() - began;
  }
  // Those who had no turn stay ahead of those who had one.
  ready_.move_to(postponed);
  postponed.move_to(ready_);
}

void Loop::run() {
  shield_from_signals();
  for (int timeout = -1; !stopping_;) {
    poller_.wait(timeout);
    const auto held = lock();
    if (poller_.deliver(ready_)) {
      for (const auto& work : mailbox_->collect()) work();
    }
    const auto not_due = timers_.upper_bound(steady_ms());
    for (auto timer = timers_.begin(); timer != not_due; ++timer) wake(*timer->second);

    resume_ready();
    timeout = idle_ms();
    poller_.prepare();
  }
}

}  // namespace odh::egress
