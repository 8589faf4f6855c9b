#pragma once

#include "environments/site.h"

// Environments as the CLI and the API report them.
namespace odh::environments {

/// Asks the runtime for its state. `with_files` also searches the checkout for files to flag.
Json describe(const Site& site, bool with_files);

/// Every environment, after adopting any container that has no record.
Json::Array describe_all(Context context, bool with_files);

/// Takes the flagged files as seen. Returns the environment as it was.
Json accept_files(const Site& site);

Json to_json(const Project& project);

/// Says what its last start printed, and then what its container has.
void show_logs(const Site& site, bool follow);
void show_container_logs(const Site& site, bool follow);

}  // namespace odh::environments
