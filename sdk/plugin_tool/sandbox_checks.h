#pragma once

#include "base/environment.h"
#include "plugin_tool/candidate.h"
#include "plugin_tool/check.h"

namespace odh::plugin_tool {

/// The conformance suite of odh.sandbox/1: the probe, what every backend owes a command, and one
/// check for each capability that the probe claims.
void run_sandbox_checks(const Candidate& plugin, const Environment& env, Findings& findings);

}  // namespace odh::plugin_tool
