#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "protocol/messages.h"

namespace odh::runs {

/// The launcher that each kind of request last got. Building a sandbox takes as long as working out
/// its policy, so the two overlap; a wrong guess costs time and nothing else. Thread-safe.
class Guesses {
 public:
  struct Known {
    bool enters_network = false;
    protocol::Launcher launcher;
  };

  std::shared_ptr<const Known> find(const protocol::Request& request) {
    const std::lock_guard lock(mutex_);
    const auto found = known_.find(key(request));
    return found == known_.end() ? nullptr : found->second;
  }

  void remember(const protocol::Request& request, Known known) {
    constexpr std::size_t kMostKept = 64;
    const std::lock_guard lock(mutex_);
    if (known_.size() >= kMostKept) known_.clear();
    known_[key(request)] = std::make_shared<const Known>(std::move(known));
  }

  void forget(const protocol::Request& request) {
    const std::lock_guard lock(mutex_);
    known_.erase(key(request));
  }

 private:
  static Strings key(const protocol::Request& request) {
    return {request.cwd, request.workspace, request.config, request.backend, request.terminal};
  }

  std::mutex mutex_;
  std::map<Strings, std::shared_ptr<const Known>> known_;
};

}  // namespace odh::runs
