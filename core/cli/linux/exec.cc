#include "cli/linux/exec.h"

#include <termios.h>
#include <unistd.h>

#include <csignal>

#include "base/exec.h"
#include "cli/linux/attendant.h"
#include "environments/shell.h"

namespace odh::cli {
namespace {

/// The container's terminal does the echoing and editing.
class RawTerminal {
 public:
  RawTerminal() {
    check(::tcgetattr(0, &before_), "cannot use the terminal");
    termios raw = before_;
    ::cfmakeraw(&raw);
    ::tcsetattr(0, TCSADRAIN, &raw);
  }
  RawTerminal(const RawTerminal&) = delete;
  ~RawTerminal() { ::tcsetattr(0, TCSADRAIN, &before_); }

 private:
  termios before_{};
};

/// While it exists, signals are for the command.
class CaughtSignals {
 public:
  CaughtSignals() {
    sigset_t signals = only_signal(SIGWINCH);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
      sigaddset(&signals, signal);
    ::pthread_sigmask(SIG_BLOCK, &signals, &before_);
    watch_ = watch_signals(signals);
  }
  CaughtSignals(const CaughtSignals&) = delete;
  ~CaughtSignals() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  int fd() const { return watch_.get(); }

 private:
  sigset_t before_{};
  Fd watch_;
};

int run(environments::Shell& shell, const Invocation& call) try {
  const CaughtSignals signals;
  inside::Start start = shell.command(call.command);
  std::optional<RawTerminal> raw;
  if (::isatty(0) != 0 && ::isatty(1) != 0) {
    start.terminal = true;
    start.size = inside::size_of(0);
    start.env.insert(start.env.begin(), "TERM=" + call.env.get("TERM"));
    raw.emplace();
  }
  return shell.run(start, {.in = 0, .output = write_all, .signals = signals.fd()});
} catch (const SystemError& error) {
  if (error.code() != EPIPE) throw;
  return 128 + SIGPIPE;
}

}  // namespace

int exec_in_environment(const Invocation& call) {
  if (call.command.empty())
    throw UsageError("a command is missing. Write: odh exec [DIR] -- PROGRAM ARGUMENT...");
  Services services(call.locations);
  const environments::Site site = Attendant(call, services).site();
  environments::Shell shell(site);
  // The command needs only the host's commits, and asking for the others takes a round trip.
  if (!site.record.is_away() || site.away_git().has_news()) shell.exchange_commits();
  const int status = run(shell, call);
  try {
    shell.exchange_commits();
  } catch (const Error& error) {
    site.say(std::string("odh: its commits have not come home yet: ") + error.what());
  }
  return status;
}

}  // namespace odh::cli
