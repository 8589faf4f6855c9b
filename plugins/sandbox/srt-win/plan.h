#pragma once

#include "srt-win/installation.h"

namespace odh::sandbox::srt_win {

/// Starts the request's argv, less the launcher's environment. `profile` is the user's profile
/// folder. Throws if the installation is not usable, or if the sandbox could replace srt-win.
sdk::LaunchPlan plan_for(const Installation& found, const sdk::SandboxRequest& request,
                         const std::string& profile);

}  // namespace odh::sandbox::srt_win
