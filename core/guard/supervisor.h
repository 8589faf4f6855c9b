#pragma once

#include <cstdint>

#include "guard/call_desk.h"
#include "guard/command.h"
#include "guard/context.h"
#include "guard/covers.h"
#include "guard/limit_watch.h"

namespace odh::guard {

/// The guard's main loop. The guard is process 1 of the sandbox: when it ends, everything does.
class Supervisor {
 public:
  /// `channel` leads to the runner, and after a handover to the server.
  Supervisor(Context& context, Channel& channel, Covers& covers, Command command, Fd dialer);

  [[noreturn]] void run();

 private:
  int next_timeout_ms() const;
  void on_time();
  void on_call();
  void on_message();
  void on_children();
  void on_resumed(const protocol::Resumed& resumed);
  void report_stop(int signal);
  void forward(int signal);
  void finish_reports();
  void command_ended(int status, bool others_left);
  /// Kills every process of the sandbox, and waits until they have gone.
  void end_everything();

  Context& context_;
  Channel& channel_;
  Covers& covers_;
  pid_t command_;  ///< 0 once it has ended.
  CallDesk desk_;
  Fd dialer_, children_;
  LimitWatch limits_;
  std::int64_t next_check_ms_;
  bool watching_ = false, first_call_ = true, told_to_end_ = false;
  bool stop_reported_ = false;  ///< The runner has yet to answer.
  int unreported_stop_ = 0;     ///< The signal of a stop since then, while it lasts.
};

}  // namespace odh::guard
