#pragma once

#include <odh/sandbox.hpp>

namespace odh::sandbox {

/// Starts the request's argv under sandbox-exec, with a profile that denies by default.
/// No path of the request is in the profile's text: each is a -D parameter, so it needs no quoting.
sdk::LaunchPlan seatbelt_plan(const sdk::SandboxRequest& request);

}  // namespace odh::sandbox
