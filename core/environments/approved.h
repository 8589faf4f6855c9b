#pragma once

#include "environments/gate.h"
#include "environments/host_paths.h"

namespace odh::environments {

/// A plan that is complete, and approved as it is.
struct Approved {
  plans::Plan plan;
  review::Examination found;
  HostPaths paths{found.paths};
};

/// `action` is "up", "rebuild" or "fresh". Throws Blocked.
Approved approved_plan(Site& site, const std::string& action);

/// The files that a host command runs, or the engine's client reads, are not part of the plan.
/// Returns them as they are now. Throws Error if they differ from what was approved.
review::Inputs require_unchanged(const Site& site, const Approved& approved);

/// Reads the plan again, since initializeCommand may have written files that it reads.
void take_new_files(Site& site, Approved& approved, const std::string& action);

}  // namespace odh::environments
