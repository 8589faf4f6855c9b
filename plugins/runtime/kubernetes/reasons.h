#pragma once

#include "kubernetes/cluster.h"
#include "kubernetes/pod_status.h"

// Why a workload does not run, where only events tell.
namespace odh::kubernetes {

/// Null if there is none.
json::value find_claim(const Cluster& cluster, const std::string& object);

/// The latest event of the object with this uid, after the version `since`. Null if there is none.
json::value last_event(const Cluster& cluster, const std::string& uid, std::uint64_t since = 0);

/// Its detail, with what its events and its claim's add.
std::string explain(const Cluster& cluster, const Pod& pod);

/// Why a StatefulSet could not make its pod, such as a quota or an admission rule; or "".
std::string why_no_pod(const Cluster& cluster, const std::string& uid, std::uint64_t since = 0);

}  // namespace odh::kubernetes
