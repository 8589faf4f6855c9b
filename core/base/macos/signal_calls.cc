#include <fcntl.h>
#include <sys/event.h>
#include <unistd.h>

#include "base/error.h"
#include "base/exec.h"

namespace odh {
namespace {

/// macOS does not say who sent a signal. So the terminal is blamed for any that it could have sent.
bool could_be_from_terminal(int signal) {
  if (signal == SIGTTIN || signal == SIGTTOU) return true;
  if (signal != SIGINT && signal != SIGQUIT && signal != SIGTSTP && signal != SIGWINCH)
    return false;
  const Fd terminal(::open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return terminal && ::tcgetpgrp(terminal.get()) == ::getpgrp();
}

}  // namespace

std::uint64_t swap_signal_mask(std::uint64_t mask) {
  const auto wanted = static_cast<sigset_t>(mask);
  sigset_t before = 0;
  ::sigprocmask(SIG_SETMASK, &wanted, &before);
  return before;
}

Fd watch_signals(const sigset_t& signals) {
  Fd queue(check(::kqueue(), "cannot catch signals"));
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) != 1) continue;
    struct kevent change{};
    EV_SET(&change, signal, EVFILT_SIGNAL, EV_ADD, 0, 0, nullptr);
    check(::kevent(queue.get(), &change, 1, nullptr, 0, nullptr), "cannot catch signals");
  }
  // The queue hears only of signals that come from now on.
  sigset_t waiting = 0;
  ::sigpending(&waiting);
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&signals, signal) == 1 && sigismember(&waiting, signal) == 1)
      ::kill(::getpid(), signal);
  }
  return queue;
}

TakenSignal take_signal(int watch) {
  struct kevent event{};
  const timespec now{};
  if (::kevent(watch, nullptr, 0, &event, 1, &now) != 1) return {};
  const int signal = static_cast<int>(event.ident);
  discard_signal(signal);  // The queue only takes note of it.
  return {signal, could_be_from_terminal(signal)};
}

}  // namespace odh
