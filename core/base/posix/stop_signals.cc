#include "base/stop_signals.h"

#include <pthread.h>

#include <csignal>

namespace odh {
namespace {

// No "::" here: on macOS these are macros.
sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

void hold_stop_signals() {
  const sigset_t signals = stop_signals();
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void wait_for_stop_signal() {
  const sigset_t signals = stop_signals();
  int received = 0;
  ::sigwait(&signals, &received);
}

}  // namespace odh
