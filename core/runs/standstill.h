#pragma once

#include <string>

#include "base/fd.h"
#include "base/locations.h"

namespace odh::runs {

/// While the result is open, no guard in the workspace moves a name or makes a link, so a path that
/// was judged leads to the same file when it is used.
Fd hold_names_still(const Locations& locations, const std::string& workspace);

}  // namespace odh::runs
