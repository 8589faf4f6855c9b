#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "approvals/request.h"

namespace odh::approvals {

using Answer = std::function<void(bool allowed, std::string reason)>;
using AskHost = std::function<void(const std::string& host, std::uint16_t port, Answer answer)>;

/// Turns a decision that blocks into one that calls back, with a thread for each host in question.
class HostAskers {
 public:
  static constexpr std::size_t kMaxPending = 128;
  static constexpr std::size_t kMaxPendingPerRun = 16;

  using Decide =
      std::function<Decision(const std::string& host, std::uint16_t port, const std::stop_token&)>;

  /// For one run. Its connections to a host share one decision, which then holds for the run unless
  /// it was a timeout or a failure. Destroying the last copy stops what is pending, without
  /// waiting. Each must be destroyed before this object is.
  AskHost for_run(Decide decide);

 private:
  struct Run;
  bool start(std::function<void()> work);

  std::mutex mutex_;
  std::list<std::future<void>> workers_;
};

}  // namespace odh::approvals
