#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace odh::http {

/// Runs jobs in order of arrival, on threads that start as they are needed and end when idle.
class Workers {
 public:
  explicit Workers(std::size_t most_threads) : most_threads_(most_threads) {}
  /// Drops the jobs that have not started, and waits for the others.
  ~Workers();

  /// `job` must not throw.
  void add(std::function<void()> job);

 private:
  void work();

  std::size_t most_threads_, threads_ = 0, resting_ = 0;
  bool stopping_ = false;
  std::mutex mutex_;
  std::condition_variable changed_, ended_;
  std::deque<std::function<void()>> jobs_;
};

}  // namespace odh::http
