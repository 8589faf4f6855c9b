#pragma once

#include "environments/start.h"

namespace odh::environments {

/// Starts the container `old` again, or makes one, with settings that are approved. The caller has
/// the turn. Throws Blocked and Error.
runtimes::Container bring_up(Site& site, const std::optional<runtimes::Container>& old,
                             const StartOptions& options);

/// Throws Error if the checkout's folder is no longer the one that the container has.
void require_same_folder(const Site& site);

}  // namespace odh::environments
