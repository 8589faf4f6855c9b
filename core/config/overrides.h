#pragma once

#include "base/environment.h"
#include "config/config.h"

namespace odh::config {

/// Lets OLS_SANDBOX and OLS_PROFILE replace what the file says. Throws UsageError.
void apply_overrides(Config& config, const Environment& env, const std::string& cwd);

/// All that apply_overrides depends on.
Strings override_inputs(const Environment& env, const std::string& cwd);

}  // namespace odh::config
