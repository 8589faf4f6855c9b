#pragma once

#include <mutex>
#include <optional>

#include "base/channel.h"
#include "runs/launch.h"
#include "runs/open_questions.h"

namespace odh::runs {

/// The server's side of one `odh run`, from its request until its last process has gone.
class Session {
 public:
  Session(Facilities& facilities, const Channel& channel)
      : facilities_(facilities), channel_(channel) {}
  ~Session();

  /// Returns when the other end hangs up.
  void serve();

 private:
  void on_request(protocol::Request request);
  /// Takes the scope's network or a spare one, if there is either.
  void enter_network();
  std::vector<int> namespaces() const;
  void open_gate();
  void on_ready(std::vector<Fd> doors);
  void on_exit(const protocol::Exited& exit);
  /// Why the backend is to blame for this status; empty if it is not.
  std::string failure_behind(const protocol::Exited& exit);
  void refuse(const std::string& reason, bool may_run_unconfined);
  void log_start();
  void log_finish(const std::string& outcome, int status);
  /// Logs a denial, and keeps it for the runner's note.
  void deny(const Denial& denial);
  /// Tells the guard of files that the host has made since, and that a pattern hides.
  void hide_new_files();
  void mention_questions();
  /// Adds the denials that only the end of the run reveals.
  void explain_exit(const protocol::Exited& exit);

  template <class T>
  void send(const T& message, const std::vector<int>& fds = {}) {
    const std::lock_guard lock(sending_);
    channel_.send(message, fds);
  }

  Facilities& facilities_;
  const Channel& channel_;
  std::mutex sending_;  ///< Scopes have threads.
  /// Never held while sending: the proxy's thread, which all runs share, must not wait for one.
  std::mutex denials_mutex_;
  std::vector<Denial> denials_;
  protocol::Request request_;
  std::optional<Terms> terms_;
  std::optional<Launch> launch_;
  std::vector<std::uint16_t> forbidden_ports_;
  std::int64_t run_ = 0, started_ms_ = 0;
  bool finished_ = false, unconfined_ = false;
  std::string detail_;
  std::unique_ptr<Scopes::Member> member_;
  std::shared_ptr<Network> network_;
  std::shared_ptr<OpenQuestions> questions_;
  std::unique_ptr<egress::Gate> gate_;
};

}  // namespace odh::runs
