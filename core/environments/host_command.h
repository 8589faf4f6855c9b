#pragma once

#include "base/environment.h"
#include "runtimes/runtime.h"

namespace odh::environments {

/// Runs a program on the host, with no terminal and its output as progress, and returns its status.
/// Throws Error, and ends it, if it is stopped.
int run_on_host(const std::string& folder, const Environment& env, const Strings& argv,
                const runtimes::Progress& progress);

}  // namespace odh::environments
