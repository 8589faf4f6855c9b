#pragma once

#include "approvals/service.h"

// An allowance is one item of a sandbox setting that the user has granted to one project. It is
// kept among the approvals, so no file changes and nothing that a project asks for comes with it.
namespace odh::approvals {

inline constexpr const char* kAllowance = "allowance";

/// Throws Error for a setting that no allowance adds to.
void add_allowance(config::Sandbox& settings, const Change& allowance);

/// Records it. Throws Error if a plugin denies it.
void grant_allowance(Service& service, const config::Config& config, const Environment& env,
                     const std::string& project, const Change& allowance);

/// Adds the project's allowances; or, if a plugin now denies them, a notice.
void apply_allowances(Service& service, const config::Config& config, const Environment& env,
                      const std::string& project, ProjectSandbox& sandbox);

}  // namespace odh::approvals
