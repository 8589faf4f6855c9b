#pragma once

#include "plugin_host/host.h"
#include "runtimes/runtime.h"

namespace odh::runtimes {

/// An engine's plugin as a Runtime. `companion` runs its workloads that have services, and is null
/// if there are none or the engine runs them itself. A cluster needs `builder`.
RuntimePtr make_runtime(plugin_host::ChosenRuntime engine,
                        std::shared_ptr<const plugin_host::Instance> companion, Environment env,
                        std::function<RuntimePtr()> builder = {});

/// Whether the plugin is remote, in the words of odh.runtime/1.
bool is_cluster(const plugin_host::Instance& plugin);

}  // namespace odh::runtimes
