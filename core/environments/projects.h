#pragma once

#include "environments/site.h"

// Projects as the API reports them, and folders that could become one.
namespace odh::environments {

/// With its checkouts. `records` are all environments.
Json describe(const Project& project, const std::vector<Record>& records, const Environment& env);

/// Whether the folder has a devcontainer config, or several.
bool has_devcontainer(const std::string& folder);

/// The repositories and devcontainers under the configured roots that are no project yet. The
/// search is limited in depth, size and time, and follows no link below a root.
Json find_projects(const Context& context);

}  // namespace odh::environments
