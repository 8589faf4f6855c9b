#pragma once

#include "kubernetes/cluster.h"
#include "kubernetes/storage.h"

// "copy" mounts, which go through the API server to the init container.
namespace odh::kubernetes {

/// What a folder of this machine holds now.
Copy read_copy(const std::string& source, const std::string& target);

/// Sends those that the claim lacks. The init container ends once it has them all, which can cut
/// the last answer short: a failure counts only if it still waits afterwards.
void deliver(const Cluster& cluster, const std::string& object, const std::vector<Copy>& copies);

}  // namespace odh::kubernetes
