#pragma once

#include "approvals/request.h"
#include "plans/plan.h"

namespace odh::review {

/// What a plan does to the host; empty if nothing. The same in every checkout of a project that has
/// the same files, and free of host variables' values. Throws UsageError for what is never allowed.
approvals::Changes effects_of(const plans::Plan& plan);

/// Whether an approved set covers these effects.
bool is_covered(const approvals::Changes& effects, const approvals::Changes& approved);

/// Every host path that starting the plan resolves by name: bind sources, contexts, the files of
/// approved flags and the scripts of host commands.
Strings host_paths_of(const plans::Plan& plan);

}  // namespace odh::review
