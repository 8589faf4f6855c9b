#include "runs/linux/workspace_lock.h"

#include <fcntl.h>

#include "base/error.h"
#include "base/files.h"
#include "resolve/host_rules.h"

namespace odh::runs {

Fd open_workspace_lock(const Locations& locations, const std::string& workspace) {
  const std::string project = resolve::project_folder(locations, workspace);
  make_folders(project);
  return Fd(check(::open((project + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600),
                  "cannot open the lock in " + project));
}

}  // namespace odh::runs
