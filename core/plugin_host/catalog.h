#pragma once

#include "base/locations.h"
#include "config/config.h"
#include "plugin_host/memory.h"
#include "plugin_host/plugin_file.h"

namespace odh::plugin_host {

/// Every *.so in the install's folder, the drop-in folder and `plugins.dirs`, in that order and
/// then by name. A file that `memory` does not know is inspected in a child; none is loaded here.
PluginFiles scan(const config::Config& config, const Locations& locations, const Install& install,
                 Memory& memory);

}  // namespace odh::plugin_host
