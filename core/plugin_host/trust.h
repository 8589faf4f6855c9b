#pragma once

#include <string>

#include "base/fd.h"
#include "base/locations.h"

namespace odh::plugin_host {

/// Opens a plugin's file, if nobody but this user, administrators and the owner of `install` can
/// change it or what its path leads to. Throws Problem.
Fd open_trusted(const std::string& path, const Install& install);

}  // namespace odh::plugin_host
