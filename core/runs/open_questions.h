#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "approvals/host_askers.h"
#include "base/clock.h"
#include "base/text.h"
#include "egress/target.h"

namespace odh::runs {

/// The hosts that one run is waiting on an approval for, so that its silence can be explained.
class OpenQuestions : public std::enable_shared_from_this<OpenQuestions> {
 public:
  approvals::AskHost watching(approvals::AskHost ask) {
    return [self = shared_from_this(), ask = std::move(ask)](
               const std::string& host, std::uint16_t port, approvals::Answer answer) {
      const std::string target = egress::Target::of(host, port).value().text();
      {
        const std::lock_guard lock(self->mutex_);
        self->open_.emplace(target, Question{steady_ms()});
      }
      ask(host, port, [self, target, answer = std::move(answer)](bool allowed, std::string reason) {
        {
          const std::lock_guard lock(self->mutex_);
          self->open_.erase(target);
        }
        answer(allowed, std::move(reason));
      });
    };
  }

  /// Those that have waited longer than a plugin would take, each once.
  Strings newly_overdue() {
    constexpr std::int64_t kOverdueMs = 1000;
    const std::lock_guard lock(mutex_);
    Strings targets;
    for (auto& [target, question] : open_) {
      if (steady_ms() - question.since_ms > kOverdueMs && !std::exchange(question.told, true))
        targets.push_back(target);
    }
    return targets;
  }

  Strings all() {
    const std::lock_guard lock(mutex_);
    Strings targets;
    for (const auto& entry : open_) targets.push_back(entry.first);
    return targets;
  }

 private:
  struct Question {
    std::int64_t since_ms;
    bool told = false;
  };
  std::mutex mutex_;
  std::map<std::string, Question> open_;
};

}  // namespace odh::runs
