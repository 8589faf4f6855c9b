#include "shim/offspring.h"

#include <unistd.h>

#include "base/exec.h"
#include "base/spawn.h"
#include "base/system.h"
#include "shim/process_tree.h"

namespace odh::shim {

Offspring::Offspring() {
  adopt_orphans();
  ::signal(SIGCHLD, SIG_DFL);
  ended_ = watch_signals(only_signal(SIGCHLD));
}

std::optional<int> Offspring::reap(pid_t wanted) const {
  while (take_signal(fd()).number != 0) {
  }
  std::optional<int> found;
  int status = 0;
  for (pid_t child = 0; (child = reap_any(status)) > 0;) {
    if (child == wanted) found = shell_status(status);
  }
  return found;
}

bool Offspring::signal_all(int signal) {
  return signal_below(::getpid(), signal);
}

bool signal_below(pid_t top, int signal) {
  auto children = children_by_parent(top);
  bool any = false;
  for (std::vector<pid_t> parents = {top}; !parents.empty();) {
    const pid_t parent = parents.back();
    parents.pop_back();
    while (auto child = children.extract(parent)) {
      any = ::kill(child.mapped(), signal) == 0 || any;
      parents.push_back(child.mapped());
    }
  }
  return any;
}

void Offspring::end_all() {
  for (int status = 0;;) {
    const pid_t ended = reap_any(status);
    if (ended > 0) continue;
    // Only where orphans are adopted does the lack of a child prove that all have gone.
    if (ended < 0 && kSystem == System::gnu_linux) return;
    if (!signal_all(SIGKILL)) return;
    ::usleep(500);
  }
}

}  // namespace odh::shim
