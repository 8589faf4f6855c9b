#pragma once

#include "approvals/service.h"

namespace odh::runs {

/// The user's settings with the workspace's .odh.json, and with the denials of every project around
/// it. Otherwise a command could shed them by making a ".git" in a subfolder for the next run.
approvals::ProjectSandbox project_settings(approvals::Service& approvals,
                                           approvals::ConfigPtr config, const Environment& env,
                                           const std::string& workspace);

}  // namespace odh::runs
