#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace odh {

/// Runs `work` on a thread that nobody waits for. The thread does not end before it is detached:
/// with MinGW's thread library, that corrupts other threads.
void run_detached(auto work) {
  const auto detaching = std::make_shared<std::mutex>();
  const std::lock_guard lock(*detaching);
  std::thread([detaching, work = std::move(work)]() mutable {
    work();
    const std::lock_guard detached(*detaching);
  }).detach();
}

}  // namespace odh
