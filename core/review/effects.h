#pragma once

#include <map>
#include <string>

#include "approvals/request.h"
#include "config/config.h"
#include "plans/plan.h"

// docs/container-approvals.md lists the changes.
namespace odh::review {

/// For people: the feature or image that a change comes from. It is no part of what is approved.
using Origins = std::map<approvals::Change, std::string>;

struct Examination {
  /// What a plan does to the host; empty if nothing. Sorted, the same in every checkout of a
  /// project that has the same files, and free of host variables' values.
  approvals::Changes changes;
  Origins origins;
  /// Every host path that starting the plan resolves by name: bind sources, contexts, the files of
  /// approved flags and the scripts of host commands. They are real.
  Strings paths;
};

/// Reads links and scripts, and runs nothing. Throws UsageError for what is never allowed.
Examination examine(const plans::Plan& plan, const config::Config& config);

/// Whether an approved set covers these effects: they are the same, or there are none. A part of a
/// set is not covered, since leaving out --read-only, or a mount on top of another, loosens. But a
/// feature that was approved unseen drops out once its settings are known.
bool is_covered(const approvals::Changes& effects, const approvals::Changes& approved);

}  // namespace odh::review
