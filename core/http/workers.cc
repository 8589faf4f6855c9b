#include "http/workers.h"

#include <system_error>

namespace odh::http {

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::add(std::function<void()> job) {
  const std::lock_guard lock(mutex_);
  if (jobs_.size() >= resting_ && threads_.size() < most_threads_) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      if (threads_.empty()) throw;
    }
  }
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

void Workers::work() {
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    ++resting_;
    changed_.wait(lock, [&] { return stopping_ || !jobs_.empty(); });
    --resting_;
    if (stopping_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace odh::http
