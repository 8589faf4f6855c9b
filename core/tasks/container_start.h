#pragma once

#include <exception>
#include <thread>

#include "tasks/job.h"

namespace odh::tasks {

/// Takes a variant that has an environment through the steps "container" and "approval".
/// A postAttachCommand may never end, so that goes on for as long as this exists.
class ContainerStart {
 public:
  explicit ContainerStart(Job& job) : job_(job) {}

  /// Returns once the container is ready for an agent. Throws Error.
  void run();

 private:
  environments::Record record() const;
  bool is_set_up() const;
  /// Throws Blocked.
  void start_here();
  void wait_for_answer(const std::string& fingerprint);
  /// Whoever approves also starts it. False if that is still to do.
  bool await_other_start(const FileStamp& last_start);

  Job& job_;
  std::optional<environments::Site> site_;
  std::string stale_start_;  ///< Of the container's last run, if that had ended.
  std::atomic<bool> ended_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace odh::tasks
