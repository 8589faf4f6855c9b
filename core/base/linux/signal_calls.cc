#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "base/exec.h"

namespace odh {

std::uint64_t swap_signal_mask(std::uint64_t mask) {
  std::uint64_t before = 0;
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &before, sizeof mask);
  return before;
}

Fd watch_signals(const sigset_t& signals) {
  return Fd(check(::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "cannot catch signals"));
}

TakenSignal take_signal(int watch) {
  signalfd_siginfo info{};
  if (::read(watch, &info, sizeof info) <= 0) return {};
  return {static_cast<int>(info.ssi_signo), info.ssi_code == SI_KERNEL};
}

}  // namespace odh
