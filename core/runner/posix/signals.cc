#include "runner/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/exec.h"

namespace odh::runner {
namespace {

bool ctrl_c_typed = false;

/// Lets a blocked signal take its usual effect on the runner.
void suffer(int signal) {
  const sigset_t one = only_signal(signal);
  ::raise(signal);
  ::sigprocmask(SIG_UNBLOCK, &one, nullptr);
  ::sigprocmask(SIG_BLOCK, &one, nullptr);
}

}  // namespace

Signals::Signals() : caller_mask_(block_all_signals()) {
  sigset_t passed_on;
  sigemptyset(&passed_on);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM,
                           SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGWINCH}) {
    sigaddset(&passed_on, signal);
  }
  fd_ = watch_signals(passed_on);
}

Signals::Caught Signals::take() const {
  const auto [number, from_terminal] = take_signal(fd());
  if (number == SIGINT && from_terminal) ctrl_c_typed = true;
  return {number, from_terminal, number == SIGTERM || number == SIGINT || number == SIGHUP};
}

void stop_like_command(int signal) {
  suffer(signal);
  discard_signal(SIGCONT);
}

void end_if_interrupted(int status) {
  if (ctrl_c_typed && status == 128 + SIGINT) suffer(SIGINT);
}

void take_terminal_back() {
  const Fd terminal(::open("/dev/tty", O_RDONLY | O_CLOEXEC));
  ::tcsetpgrp(terminal.get(), ::getpgrp());
}

Terminal::Terminal() {
  char name[256];
  for (int stream = 0; stream < 3 && fd_ < 0; ++stream) {
    if (::ttyname_r(stream, name, sizeof name) == 0) fd_ = stream;
  }
  if (fd_ < 0) return;
  device_ = name;
  in_foreground_ = ::tcgetpgrp(fd_) == ::getpgrp();
}

Terminal::~Terminal() {
  reclaim();
}

bool Terminal::reclaim() const {
  if (!in_foreground_) return false;
  // Only from a group that has gone: after Ctrl-Z and bg, the terminal is rightly the shell's.
  const pid_t holder = ::tcgetpgrp(fd_);
  return holder != ::getpgrp() && (holder <= 0 || ::kill(-holder, 0) < 0) &&
         ::tcsetpgrp(fd_, ::getpgrp()) == 0;
}

}  // namespace odh::runner
