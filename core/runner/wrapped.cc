#include "runner/wrapped.h"

#include <algorithm>
#include <array>
#include <csignal>

#include "base/clock.h"
#include "base/memory_file.h"
#include "base/spawn.h"
#include "protocol/limit_denials.h"
#include "protocol/run_folders.h"
#include "runner/server_news.h"
#include "runner/wrapper_process.h"

namespace odh::runner {
namespace {

using namespace protocol;

constexpr std::int64_t kStartMs = WrapperProcess::kStartMs;

/// The shim is within the command's reach. So the time is kept here, and nothing that the shim
/// says goes on to the server.
class WrappedRun {
 public:
  WrappedRun(const Channel& server, const Plan& plan, const Signals& signals, Outcome& outcome)
      : server_(server), plan_(plan), signals_(signals), outcome_(outcome) {}

  std::optional<std::string> run() {
    process_ = start_wrapper(plan_, signals_, errors_.get());
    enum { kShim, kServer, kSignals };
    std::array watched{process_->shim().fd(), server_.fd(), signals_.fd()};
    while (!over_) {
      const unsigned ready = wait_any_readable(
          watched,
          static_cast<int>(std::clamp<std::int64_t>(deadline_ - steady_ms(), 0, INT32_MAX)));
      if ((ready >> kShim & 1) != 0) on_shim();
      if ((ready >> kSignals & 1) != 0) on_signal(signals_.take());
      if ((ready >> kServer & 1) != 0) {
        const News news = hear_server(server_, outcome_);
        if (news == News::server_gone) watched[kServer] = -1;
        if (news == News::scope_ended) end_with_scope();
      }
      if (!over_ && steady_ms() >= deadline_) on_deadline();
    }
    too_slow_ = !started_ && steady_ms() >= deadline_;
    process_->finish();
    if (!started_ && told_to_end_ == 0) return complaint();
    outcome_.exit = ending();
    record(server_, outcome_);
    return std::nullopt;
  }

 private:
  bool shim_is_inside() const { return plan_.wrapping.mode == Wrapping::Mode::shim_inside; }

  void on_shim() {
    const std::optional<Message> message = process_->shim().receive();
    over_ = !message || !message->is<Ready>() || started_;
    if (message && message->is<Exited>()) status_ = message->as<Exited>().status;
    if (over_) return;
    started_ = true;
    process_->on_ready();
    server_.send(Ready{});
    for (const std::string& notice : plan_.notices) say(notice);
    const std::int64_t wall_ms = plan_.wrapping.limits.wall_ms;
    deadline_ = wall_ms == 0 ? INT64_MAX : steady_ms() + wall_ms;
  }

  void on_signal(Signals::Caught caught) {
    if (caught.asks_to_end) told_to_end_ = caught.number;
    if (started_) {
      process_->pass_on(caught);
    } else {
      over_ = over_ || told_to_end_ != 0;
    }
  }

  void end_with_scope() {
    told_to_end_ = SIGTERM;
    over_ = true;
  }

  void on_deadline() {
    over_ = std::exchange(timed_out_, true) || !started_;
    if (over_) return;
    const Denial limit = wall_limit(plan_.wrapping.limits);
    outcome_.add(limit);
    server_.send(Denied{limit});
    process_->ask_to_end();
    deadline_ += kGraceMs;
  }

  Exited ending() const {
    if (timed_out_) return {"timeout", kTimedOut};
    // A backend that a signal has cut short may claim success, or a failure of its own.
    const bool doubtful = !status_ || (!shim_is_inside() && *status_ <= 1);
    if (told_to_end_ != 0 && doubtful) return {.status = 128 + told_to_end_};
    if (!status_) say("the command was killed, because its sandbox ended: " + complaint());
    return {.status = status_.value_or(kKilled)};
  }

  std::string complaint() const {
    if (too_slow_) return "it started nothing within " + std::to_string(kStartMs / 1000) + " s";
    const std::string text(trim(read_from_start(errors_, 2048)));
    return text.empty() ? "it ended without a word" : text;
  }

  const Channel& server_;
  const Plan& plan_;
  const Signals& signals_;
  Outcome& outcome_;
  const Fd errors_ = memory_file("");
  std::unique_ptr<WrapperProcess> process_;
  std::int64_t deadline_ = steady_ms() + kStartMs;
  std::optional<int> status_;
  int told_to_end_ = 0;
  bool started_ = false, timed_out_ = false, too_slow_ = false, over_ = false;
};

}  // namespace

std::optional<std::string> run_wrapped(const Channel& server, const Plan& plan,
                                       const Signals& signals, Outcome& outcome) {
  const LockFile in_use = RunFolder(plan.wrapping.private_folder).hold();
  return WrappedRun(server, plan, signals, outcome).run();
}

}  // namespace odh::runner
