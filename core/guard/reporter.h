#pragma once

#include <set>
#include <string>

#include "base/channel.h"
#include "base/denial.h"
#include "protocol/messages.h"

namespace odh::guard {

/// Passes on what was blocked: each thing once, and only so many.
class Reporter {
 public:
  explicit Reporter(const Channel& channel) : channel_(channel) {}

  void denied(const Denial& denial, bool urgent = false) {
    // Counted apart, so that a flood of the ordinary kind cannot crowd out an urgent one.
    if (first_time(urgent ? urgent_ : ordinary_, denial.kind + denial.target)) {
      channel_.send(protocol::Denied{denial, urgent});
    }
  }

  void dialled(const protocol::Dialled& attempt) {
    if (first_time(dialled_, attempt.address + " " + std::to_string(attempt.port))) {
      channel_.send(attempt);
    }
  }

  void return_terminal() { channel_.send(protocol::ReturnTerminal{}); }

 private:
  static bool first_time(std::set<std::string>& seen, std::string key) {
    return seen.size() < protocol::kMaxDenials && seen.insert(std::move(key)).second;
  }

  const Channel& channel_;
  std::set<std::string> ordinary_, urgent_, dialled_;
};

}  // namespace odh::guard
