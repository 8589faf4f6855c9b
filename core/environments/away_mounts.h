#pragma once

#include "environments/mounts.h"

// The mounts of an environment that is away. No path of this machine is ever bound on a node, where
// it would name another's files.
namespace odh::environments {

/// The helper, the workspace and the agent's folder, each at odh's own place for it.
Mounts own_mounts(const Context& context);

/// The workspace, wherever the plan binds the checkout. Throws UsageError, naming each setting, if
/// it binds anything else.
MountsByService workspace_mounts(const Site& site, const plans::Plan& plan,
                                 const review::Examination& found);

/// Takes the binds that those stand for out of the workload, and out of its services.
void drop_binds(runtimes::Workload& workload);

/// Takes the binds out of the user's own mounts, and returns a notice for each.
Strings skip_binds(Strings& personal);

}  // namespace odh::environments
