#include "runner/wrapped.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/clock.h"
#include "base/memory_file.h"
#include "base/spawn.h"
#include "protocol/limit_denials.h"
#include "runner/confined.h"

namespace odh::runner {
namespace {

using namespace protocol;

constexpr std::int64_t kStartMs = 30'000;

/// The shim is within the command's reach. So the time is kept here, and nothing that the shim
/// says goes on to the server.
class WrappedRun {
 public:
  WrappedRun(const Channel& server, const Plan& plan, const Signals& signals, Outcome& outcome)
      : server_(server), plan_(plan), signals_(signals), outcome_(outcome) {}

  std::optional<std::string> run() {
    launch();
    enum { kShim, kServer, kSignals, kCount };
    pollfd ready[kCount] = {{shim_.fd(), POLLIN}, {server_.fd(), POLLIN}, {signals_.fd(), POLLIN}};
    while (!over_) {
      ::poll(ready, kCount,
             static_cast<int>(std::clamp<std::int64_t>(deadline_ - steady_ms(), 0, INT32_MAX)));
      if (ready[kShim].revents != 0) on_shim();
      if (ready[kSignals].revents != 0) on_signal(signals_.take());
      if (ready[kServer].revents != 0 && !hear_server(server_, outcome_)) ready[kServer].fd = -1;
      if (!over_ && steady_ms() >= deadline_) on_deadline();
    }
    ::shutdown(shim_.fd(), SHUT_RDWR);
    ::waitpid(child_, nullptr, 0);
    if (!started_ && told_to_end_ == 0) return complaint();
    outcome_.exit = ending();
    record(server_, outcome_);
    return std::nullopt;
  }

 private:
  bool shim_is_inside() const { return plan_.wrapping.mode == Wrapping::Mode::shim_inside; }

  void launch() {
    auto [ours, theirs] = socket_pair();
    shim_ = Channel(std::move(ours));
    // In a session of its own, the backend gets no signal that is meant for the command.
    child_ = spawn({.argv = plan_.launcher.argv,
                    .env = plan_.launcher.env,
                    .fds = {theirs.get(), -1, errors_.get()},
                    .new_session = shim_is_inside(),
                    .block_signals = true});
    theirs.reset();
    // A backend that never reads must not block a long command line for ever.
    const timeval patience{kStartMs / 1000, 0};
    ::setsockopt(shim_.fd(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    ShimStart start = plan_.wrapping.start;
    start.signal_mask = signals_.caller_mask();
    shim_.send(start, {0, 1, 2});
  }

  void on_shim() {
    const std::optional<Message> message = shim_.receive();
    over_ = !message || !message->is<Ready>() || started_;
    if (message && message->is<Exited>()) status_ = message->as<Exited>().status;
    if (over_) return;
    started_ = true;
    server_.send(Ready{});
    for (const std::string& notice : plan_.notices) say(notice);
    const std::int64_t wall_ms = plan_.wrapping.limits.wall_ms;
    deadline_ = wall_ms == 0 ? INT64_MAX : steady_ms() + wall_ms;
  }

  void on_signal(Signals::Caught caught) {
    const int number = caught.number;
    if (number == SIGTERM || number == SIGINT || number == SIGHUP) told_to_end_ = number;
    if (!started_) {
      over_ = over_ || told_to_end_ != 0;
    } else if (number == SIGTSTP) {
      shim_.send(SignalAll{SIGSTOP});
      stop_like_command(SIGTSTP);
      shim_.send(SignalAll{SIGCONT});
    } else if (!caught.from_terminal) {
      shim_.send(Signal{number});
    } else if (shim_is_inside()) {
      shim_.send(SignalAll{number});
    }
  }

  void on_deadline() {
    over_ = std::exchange(timed_out_, true) || !started_;
    if (over_) return;
    const Denial limit = wall_limit(plan_.wrapping.limits);
    outcome_.add(limit);
    server_.send(Denied{limit});
    shim_.send(SignalAll{SIGTERM});
    shim_.send(SignalAll{SIGCONT});
    deadline_ += kGraceMs;
  }

  Exited ending() const {
    if (timed_out_) return {"timeout", kTimedOut};
    // A backend that a signal has cut short may claim success, or a failure of its own.
    const bool doubtful = !status_ || (!shim_is_inside() && *status_ <= 1);
    if (told_to_end_ != 0 && doubtful) return {.status = 128 + told_to_end_};
    if (!status_) say("the command was killed, because its sandbox ended: " + complaint());
    return {.status = status_.value_or(128 + SIGKILL)};
  }

  std::string complaint() const {
    if (timed_out_) return "it started nothing within " + std::to_string(kStartMs / 1000) + " s";
    ::lseek(errors_.get(), 0, SEEK_SET);
    const std::string text(trim(read_up_to(errors_.get(), 2048)));
    return text.empty() ? "it ended without a word" : text;
  }

  const Channel& server_;
  const Plan& plan_;
  const Signals& signals_;
  Outcome& outcome_;
  const Fd errors_ = memory_file("");
  Channel shim_;
  pid_t child_ = 0;
  std::int64_t deadline_ = steady_ms() + kStartMs;
  std::optional<int> status_;
  int told_to_end_ = 0;
  bool started_ = false, timed_out_ = false, over_ = false;
};

}  // namespace

std::optional<std::string> run_wrapped(const Channel& server, const Plan& plan,
                                       const Signals& signals, Outcome& outcome) {
  return WrappedRun(server, plan, signals, outcome).run();
}

}  // namespace odh::runner
