#include "runner/signals.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/exec.h"

namespace odh::runner {

Signals::Signals() : caller_mask_(block_all_signals()) {
  sigset_t passed_on;
  sigemptyset(&passed_on);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM,
                           SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGWINCH}) {
    sigaddset(&passed_on, signal);
  }
  fd_.reset(check(::signalfd(-1, &passed_on, SFD_CLOEXEC), "cannot catch signals"));
}

Signals::Caught Signals::take() const {
  signalfd_siginfo info{};
  check(::read(fd(), &info, sizeof info), "cannot read a signal");
  return {static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
}

void stop_like_command(int signal) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, signal);
  ::raise(signal);
  ::sigprocmask(SIG_UNBLOCK, &one, nullptr);
  ::sigprocmask(SIG_BLOCK, &one, nullptr);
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
  if (!in_foreground_) return;
  // Only from a group that has gone: after Ctrl-Z and bg, the terminal is rightly the shell's.
  const pid_t holder = ::tcgetpgrp(fd_);
  if (holder != ::getpgrp() && (holder <= 0 || ::kill(-holder, 0) < 0))
    ::tcsetpgrp(fd_, ::getpgrp());
}

}  // namespace odh::runner
