#pragma once

#include <functional>

#include "runtimes/runtime.h"

namespace odh::nodes {

/// Throws UsageError for a mount, volume, secret or config that names a path of this machine, since
/// the node's engine would take it from its own disk. It does not read `engine_arguments`.
void refuse_local_paths(const runtimes::Workload& workload, const std::string& node);

/// Turns each "copy" mount into a read-only bind of the path that `place` gives for its source.
void bind_copies(runtimes::Workload& workload,
                 const std::function<std::string(const std::string& folder)>& place);

}  // namespace odh::nodes
