#pragma once

#include <string>

#include "base/fd.h"
#include "base/locations.h"

namespace odh::runs {

/// Opens the file that a workspace's guards lock while they move a name or make a link.
Fd open_workspace_lock(const Locations& locations, const std::string& workspace);

}  // namespace odh::runs
