#pragma once

#include <deque>
#include <set>
#include <string>

#include "base/channel.h"
#include "base/denial.h"
#include "protocol/messages.h"

namespace odh::guard {

/// Passes on what was blocked: each thing once, and only so many. It never waits for the runner,
/// which the command can suspend, because the guard may be holding the workspace's lock.
class Reporter {
 public:
  explicit Reporter(const Channel& channel) : channel_(channel) {}

  void denied(const Denial& denial, bool urgent = false);
  void dialled(const protocol::Dialled& attempt);
  void return_terminal();

  /// While this holds, call send_unsent() whenever the channel has room.
  bool has_unsent() const { return !unsent_.empty(); }
  /// Sends what there is room for, within `patience_ms` a message; -1 waits without limit.
  void send_unsent(int patience_ms = 0);

 private:
  template <class T>
  void post(const T& message);

  const Channel& channel_;
  std::set<std::string> ordinary_, urgent_, dialled_;
  std::deque<Message> unsent_;
};

}  // namespace odh::guard
