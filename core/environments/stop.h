#pragma once

#include "environments/site.h"

namespace odh::environments {

/// Brings its commits home first.
void stop(Site& site);

/// Removes the container and all that odh keeps for it. The checkout stays, and so do volumes and
/// conversations unless `with_data` or it is away. Throws Error, unless `force`, if commits would
/// be lost or the engine fails.
void remove(Site& site, bool force, bool with_data);

/// Removes a folder that its container has written to, once that container is gone.
void remove_folder(const Site& site, const std::string& folder);

}  // namespace odh::environments
