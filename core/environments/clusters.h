#pragma once

#include "environments/site.h"

// What is different for an environment on a cluster.
namespace odh::environments {

/// Throws Error, naming the setting, unless the plan's container can be had there.
void require_fit_for_cluster(const Site& site, const plans::Plan& plan);

/// A named volume's data stays on the claim, also when a later config drops it.
void note_volumes(const Site& site);
/// Throws Error if it has had a named volume, whose data a removal would take with the rest.
void require_no_volumes(const Site& site);

/// Whether the cluster has replaced the container, and nobody has set the new one up.
bool needs_revival(const Record& record, const runtimes::Container& running);

/// Runs the lifecycle commands in such a one, and starts OpenCode, as `odh up` would.
void revive(Site& site);

}  // namespace odh::environments
