#pragma once

#include <functional>

#include "environments/shell.h"

// The porter is a container that stands in for an away environment's for a moment. It has the image
// and odh's volumes, and none of the config's mounts, commands or privileges.
namespace odh::environments {

bool is_porter(const runtimes::Container& container);

/// Removes the environment's containers, and calls `work` once its volumes are its user's. The
/// porter has the variables and ids of `like`. The caller holds the turn.
void with_porter(const Site& site, const runtimes::Workload& like,
                 const std::function<void(Shell&)>& work);

/// Has the branch in the workspace before any service of the workload starts, and adds OpenCode to
/// its mounts. The site's record is that of the container to be made.
void furnish(const Site& site, runtimes::Workload& workload);

}  // namespace odh::environments
