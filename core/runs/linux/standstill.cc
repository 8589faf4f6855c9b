#include "runs/standstill.h"

#include <sys/file.h>

#include "base/error.h"
#include "runs/linux/workspace_lock.h"

namespace odh::runs {

Fd hold_names_still(const Locations& locations, const std::string& workspace) {
  Fd lock = open_workspace_lock(locations, workspace);
  check(::flock(lock.get(), LOCK_SH), "cannot lock " + workspace);
  return lock;
}

}  // namespace odh::runs
