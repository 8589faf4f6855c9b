#pragma once

#include <string_view>

#include <odh/sandbox.hpp>

namespace odh::sandbox {

/// A sandbox that uses every sort of namespace, and whose first process exits with 0 at once.
sdk::SandboxRequest trial_request();

/// Runs a backend's plan for trial_request(), and says what the result means on this host.
/// The launcher must wait for the sandbox and exit with its status.
sdk::Probe run_trial(const sdk::Host& host, sdk::LaunchPlan plan, std::string_view version);

}  // namespace odh::sandbox
