#include "http/workers.h"

#include <chrono>
#include <system_error>

#include "base/detached.h"

namespace odh::http {

Workers::~Workers() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
  ended_.wait(lock, [&] { return threads_ == 0; });
}

void Workers::add(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (jobs_.size() >= resting_ && threads_ < most_threads_) {
    try {
      run_detached([this] { work(); });
      ++threads_;
    } catch (const std::system_error&) {
      if (threads_ == 0) throw;
    }
  }
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

void Workers::work() {
  constexpr std::chrono::seconds kIdle{2};
  std::unique_lock lock(mutex_);
  for (;; lock.lock()) {
    ++resting_;
    changed_.wait_for(lock, kIdle, [&] { return stopping_ || !jobs_.empty(); });
    --resting_;
    if (stopping_ || jobs_.empty()) break;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
  --threads_;
  ended_.notify_all();
}

}  // namespace odh::http
