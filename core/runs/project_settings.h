#pragma once

#include "approvals/service.h"

namespace odh::runs {

/// The user's config with the denials of every project around the workspace. Otherwise a command
/// could shed them by making a ".git" in a subfolder for the next run.
approvals::ConfigPtr inherited_config(approvals::ConfigPtr config, const Environment& env,
                                      const std::string& workspace);

/// That, with the workspace's own .odh.json and its allowances.
approvals::ProjectSandbox project_settings(approvals::Service& approvals,
                                           approvals::ConfigPtr config, const Environment& env,
                                           const std::string& workspace);

}  // namespace odh::runs
