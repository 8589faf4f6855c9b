#pragma once

#include "kubernetes/cluster.h"

// A context's name can come to mean another cluster, and the owner can change. A new, empty claim
// would then pass for the one that holds the work. So this machine notes where each was made.
namespace odh::kubernetes {

/// Notes that the workload's claim is in this cluster. Throws instead if it is not there yet, and
/// is noted as being elsewhere.
void note_origin(const Cluster& cluster, const std::string& workload, bool has_claim);

void forget_origin(const Cluster& cluster, const std::string& workload);

}  // namespace odh::kubernetes
