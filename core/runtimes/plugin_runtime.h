#pragma once

#include "plugin_host/host.h"
#include "runtimes/runtime.h"

namespace odh::runtimes {

/// An engine's plugin as a Runtime. `companion` runs its workloads that have services, and is null
/// if there are none or the engine runs them itself.
RuntimePtr make_runtime(plugin_host::ChosenRuntime engine,
                        std::shared_ptr<const plugin_host::Instance> companion, Environment env);

}  // namespace odh::runtimes
