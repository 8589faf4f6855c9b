#include "runner/wrapper_process.h"

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <csignal>

#include "base/locations.h"
#include "base/spawn.h"

namespace odh::runner {
namespace {

using namespace protocol;

class KeptProcess : public WrapperProcess {
 public:
  KeptProcess(const Plan& plan, const Signals& signals, int errors)
      : inside_(plan.wrapping.mode == Wrapping::Mode::shim_inside) {
    auto [ours, theirs] = socket_pair();
    shim_ = Channel(std::move(ours));
    // In a session of its own, the backend gets no signal that is meant for the command.
    SpawnOptions options{.argv = plan.launcher.argv,
                         .env = plan.launcher.env,
                         .fds = {theirs.get(), -1, errors, lifeline_.read.get()},
                         .new_session = inside_,
                         .block_signals = true};
    if (inside_) {
      options.argv.insert(options.argv.begin(), {Install::current().libexec_dir() + "/odh-shim",
                                                 "keep", plan.wrapping.private_folder});
      // A first bash with a socket as stdin takes it for a remote login, and runs ~/.bashrc.
      options.env.emplace_back("SHLVL=1");
    }
    child_ = spawn(options);
    theirs.reset();
    // A backend that never reads must not block a long command line for ever.
    const timeval patience{kStartMs / 1000, 0};
    ::setsockopt(shim_.fd(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    ShimStart start = plan.wrapping.start;
    start.signal_mask = signals.caller_mask();
    shim_.send(start, {0, 1, 2});
  }

  const Channel& shim() const override { return shim_; }

  void pass_on(Signals::Caught caught) override {
    if (caught.number == SIGTSTP) {
      shim_.send(SignalAll{SIGSTOP});
      stop_like_command(SIGTSTP);
      shim_.send(SignalAll{SIGCONT});
    } else if (!caught.from_terminal) {
      shim_.send(Signal{caught.number});
    } else if (inside_) {
      shim_.send(SignalAll{caught.number});
    }
  }

  void ask_to_end() override {
    shim_.send(SignalAll{SIGTERM});
    shim_.send(SignalAll{SIGCONT});
  }

  void finish() override {
    hang_up(shim_.fd());
    lifeline_.write.reset();
    ::waitpid(child_, nullptr, 0);
  }

 private:
  bool inside_;
  Pipe lifeline_ = make_pipe();
  Channel shim_;
  Process child_ = 0;
};

}  // namespace

std::unique_ptr<WrapperProcess> start_wrapper(const Plan& plan, const Signals& signals,
                                              int errors) {
  return std::make_unique<KeptProcess>(plan, signals, errors);
}

}  // namespace odh::runner
