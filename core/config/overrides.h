#pragma once

#include "base/environment.h"
#include "config/config.h"
#include "config/source.h"

namespace odh::config {

/// Lets OLS_SANDBOX, OLS_PROFILE and OPENCODE_DISABLE_SANDBOX replace what the files say, and
/// ODH_READ_ONLY=1 deny writing in the workspace. Throws UsageError.
void apply_overrides(Config& config, const Environment& env, const std::string& cwd);

/// All that apply_overrides depends on.
Strings override_inputs(const Environment& env, const std::string& cwd);

/// The config with the OpenCode plugin's options `sandbox` and `profile`, from the user's own
/// file. Either may be empty, and OLS_SANDBOX and OLS_PROFILE win. Throws UsageError.
Config with_backend(const Config& config, const std::string& sandbox, const std::string& profile,
                    const Source& source);

}  // namespace odh::config
