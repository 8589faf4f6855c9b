#include "runner/unconfined.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/clock.h"
#include "base/exec.h"
#include "base/spawn.h"
#include "shim/offspring.h"

namespace odh::runner {

int run_unconfined(const protocol::Request& request, std::int64_t wall_ms, const Signals& signals) {
  ::signal(SIGCHLD, SIG_DFL);
  const pid_t child = check(::fork(), "cannot start the command");
  if (child == 0) exec_command(request.argv, request.env, signals.caller_mask());
  const Fd ended = watch_exit(child);
  std::int64_t deadline = wall_ms == 0 ? INT64_MAX : steady_ms() + wall_ms;
  bool timed_out = false;
  for (;;) {
    pollfd ready[] = {{ended.get(), POLLIN}, {signals.fd(), POLLIN}};
    ::poll(ready, 2,
           static_cast<int>(std::clamp<std::int64_t>(deadline - steady_ms(), 0, INT32_MAX)));
    if (ready[1].revents != 0) {
      const Signals::Caught caught = signals.take();
      if (!caught.from_terminal) ::kill(child, caught.number);
      if (caught.number == SIGTSTP) {
        stop_like_command(SIGTSTP);
        ::kill(child, SIGCONT);
      }
    }
    if (ready[0].revents != 0) break;
    if (steady_ms() >= deadline) {
      const int signal = std::exchange(timed_out, true) ? SIGKILL : SIGTERM;
      ::kill(child, SIGSTOP);  // Or it could start a process that is missed.
      shim::signal_below(child, signal);
      ::kill(child, signal);
      ::kill(child, SIGCONT);
      deadline += protocol::kGraceMs;
    }
  }
  const int status = wait_for(child);
  return timed_out ? protocol::kTimedOut : status;
}

}  // namespace odh::runner
