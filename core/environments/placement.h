#pragma once

#include "environments/site.h"

// Where an environment's container runs.
namespace odh::environments {

/// The site's `Record::node` for a start that asks for a node, "local" or "auto". Throws UsageError
/// if there is no such node, or its container is elsewhere.
std::string place_for(const Site& site, const std::string& wanted);

/// Sets the `place` of one that has no container yet, from its node or the user's config.
void settle_place(Site& site);

}  // namespace odh::environments
