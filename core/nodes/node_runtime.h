#pragma once

#include "nodes/link.h"
#include "runtimes/runtime.h"

namespace odh::nodes {

/// The node's engine, as runtimes::select gives this machine's. Making it contacts nobody: each
/// call connects if it must, and throws Unreachable if the node does not answer. A "copy" mount is
/// a folder of regular files, as it is at `create`.
runtimes::RuntimePtr runtime_of(const Node& node, const Locations& locations,
                                plugin_host::Host& plugins, const config::Config& config,
                                const Environment& env, bool for_services);

}  // namespace odh::nodes
