#include "agents/standstill.h"

#include <sys/file.h>

#include "base/error.h"
#include "runs/linux/workspace_lock.h"

namespace odh::agents {

Fd hold_names_still(const Locations& locations, const std::string& workspace) {
  Fd lock = runs::open_workspace_lock(locations, workspace);
  check(::flock(lock.get(), LOCK_SH), "cannot lock " + workspace);
  return lock;
}

}  // namespace odh::agents
