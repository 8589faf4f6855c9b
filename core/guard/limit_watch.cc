#include "guard/limit_watch.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/clock.h"
#include "guard/usage.h"

namespace odh::guard {

void LimitWatch::start() {
  if (limits_.wall_ms == 0 && limits_.memory_mb == 0 && limits_.processes == 0) return;
  std::thread(&LimitWatch::watch, this, steady_ms() + limits_.wall_ms).detach();
}

void LimitWatch::watch(std::int64_t deadline_ms) {
  constexpr std::int64_t kCheckMs = 10, kIdleMs = 3'600'000;
  const bool counts = limits_.memory_mb != 0 || limits_.processes != 0;
  for (std::int64_t pause = 0;;) {
    const std::int64_t left = deadline_ms - steady_ms();
    pause = counts ? std::max(pause, kCheckMs) : kIdleMs;
    if (limits_.wall_ms != 0) pause = std::min(pause, left > 0 ? left : protocol::kGraceMs / 20);
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
    const std::int64_t now = steady_ms();
    if (limits_.wall_ms != 0 && now >= deadline_ms) check_time(now - deadline_ms);
    check_processes();
    stop_at(memory_limit_hit(limits_));
    // However many processes there are, counting takes a small share of the time.
    pause = 10 * (steady_ms() - now);
  }
}

void LimitWatch::check_time(std::int64_t overdue_ms) {
  const std::lock_guard lock(mutex_);
  if (!timing_) return;
  if (!hit_) {
    hit_ = {wall_limit(limits_), {"timeout", protocol::kTimedOut}};
    ::kill(-1, SIGTERM);
    ::kill(-1, SIGCONT);
  }
  if (overdue_ms >= protocol::kGraceMs) ::kill(-1, SIGKILL);
}

void LimitWatch::check_processes() {
  stop_at(process_limit_hit(limits_));
}

void LimitWatch::stop_at(const std::optional<Denial>& limit) {
  if (!limit) return;
  const std::lock_guard lock(mutex_);
  if (!hit_) hit_ = {*limit, {"limit", 128 + SIGKILL}};
  ::kill(-1, SIGKILL);
}

std::optional<LimitWatch::Hit> LimitWatch::finish() {
  const std::lock_guard lock(mutex_);
  timing_ = false;
  return hit_;
}

}  // namespace odh::guard
