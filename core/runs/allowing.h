#pragma once

#include "base/denial.h"
#include "runs/facilities.h"
#include "store/run_record.h"

// "Allow for this project": from a denial to an allowance.
namespace odh::runs {

/// With the narrowest allowance that lifts it. There is none unless all that denied it was the lack
/// of a grant: no entry of a deny list, no credential and nothing that the host runs is offered.
store::LoggedDenial with_allowance(const Denial& denial, const Environment& env);

/// Grants what the denial offers to the workspace. Throws Error, having granted nothing, if it
/// offers nothing or the next run would be denied all the same.
void allow(const Shared& shared, const approvals::ConfigPtr& config, const Environment& env,
           const std::string& workspace, const store::LoggedDenial& denial);

}  // namespace odh::runs
