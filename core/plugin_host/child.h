#pragma once

#include "base/spawn.h"

namespace odh::plugin_host {

/// `run_captured` for a plugin: stdin is empty, and `files` are open as descriptors 3, 4, ...
Captured run_with_files(const Strings& argv, const Strings& env, const Strings& files,
                        int timeout_ms);

}  // namespace odh::plugin_host
