#include "shim/process_tree.h"

#include <libproc.h>
#include <sys/proc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace odh::shim {

std::multimap<pid_t, pid_t> children_by_parent(pid_t top) {
  constexpr int kRoomForNew = 256;
  std::vector<pid_t> all(std::max(::proc_listallpids(nullptr, 0), 0) + kRoomForNew);
  all.resize(
      std::max(::proc_listallpids(all.data(), static_cast<int>(all.size() * sizeof(pid_t))), 0));
  std::multimap<pid_t, pid_t> children;
  for (const pid_t pid : all) {
    proc_bsdshortinfo info{};
    if (pid <= 1 || pid == top ||
        ::proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info) <= 0 ||
        info.pbsi_status == SZOMB) {
      continue;
    }
    // An orphan goes to launchd, and only its session says where it came from.
    const bool strayed = info.pbsi_ppid == 1 && ::getsid(pid) == top;
    children.emplace(strayed ? top : static_cast<pid_t>(info.pbsi_ppid), pid);
  }
  return children;
}

void adopt_orphans() {}

pid_t reap_any(int& status) {
  return ::waitpid(-1, &status, WNOHANG);
}

// That takes a task port, which macOS gives to debuggers alone.
void refuse_tracing() {}

}  // namespace odh::shim
