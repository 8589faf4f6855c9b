#include "shim/process_tree.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/linux/process_table.h"

namespace odh::shim {

std::multimap<pid_t, pid_t> children_by_parent(pid_t /*top*/) {
  return process_table();
}

void adopt_orphans() {
  check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt the command's orphans");
}

pid_t reap_any(int& status) {
  return ::waitpid(-1, &status, WNOHANG | __WALL);
}

void refuse_tracing() {
  ::prctl(PR_SET_DUMPABLE, 0);
}

}  // namespace odh::shim
