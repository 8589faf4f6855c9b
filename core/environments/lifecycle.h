#pragma once

#include "environments/site.h"

// The commands of devcontainer.json. Each function throws Error if one fails.
namespace odh::environments {

/// Runs initializeCommand on the host. False if the plan has none.
bool initialize(const Site& site, const plans::Plan& plan);

/// Runs whatever has not yet succeeded in this container and since this start, starts OpenCode, and
/// runs postAttachCommand. It gives up the site's turn.
void run_lifecycle(Site& site, const runtimes::Container& container);

}  // namespace odh::environments
