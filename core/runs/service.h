#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

#include "runs/facilities.h"

namespace odh::runs {

/// Answers `odh run`, each on a thread of its own.
class Service {
 public:
  explicit Service(const Shared& shared);
  /// Hangs up on every run. Their commands go on without a network, but a scope's are stopped.
  ~Service();

  /// Serves the user's control socket from now on.
  void listen();
  /// Serves one connection, and returns once it and all that it led to have ended.
  void serve_privately(Fd connection);

  Facilities& facilities() { return facilities_; }

 private:
  std::shared_ptr<void> listen_on(const std::string& path);
  void adopt(Fd connection);
  void wait_until_idle();

  std::mutex mutex_;
  std::condition_variable idle_;
  std::set<int> connections_;
  bool stopping_ = false;
  Facilities facilities_;
  std::shared_ptr<void> control_;
};

/// Tells the runner at the other end why its command cannot be run.
void send_refusal(const Fd& connection, const std::string& reason);

}  // namespace odh::runs
