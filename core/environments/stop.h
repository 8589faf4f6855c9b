#pragma once

#include "environments/site.h"

namespace odh::environments {

/// Brings its commits home first.
void stop(Site& site);

/// Removes the container and all that odh keeps for it. The checkout stays, and so do volumes and
/// conversations unless `with_data`. Throws Error, unless `force`, if commits would be lost or the
/// engine fails.
void remove(Site& site, bool force, bool with_data);

}  // namespace odh::environments
