#pragma once

#include "kubernetes/cluster.h"
#include "kubernetes/pod_watch.h"
#include "kubernetes/storage.h"

// Waiting for the cluster. Each says why as progress, and gives up with that reason.
namespace odh::kubernetes {

// `watch` is that of the workload's pod, from before the change.

/// Until the pod of `set`, as it was just changed, runs. It gets `copies` meanwhile, which are
/// null for a workload that should have them already.
void await_running(const Cluster& cluster, PodWatch& watch, const json::value& set,
                   const std::vector<Copy>* copies);
void await_no_pod(const Cluster& cluster, PodWatch& watch, const std::string& object);

/// Briefly: a pod that comes while its claim is being bound can be overlooked for minutes.
void await_bound(const Cluster& cluster, const std::string& object);
void await_no_claim(const Cluster& cluster, const std::string& object);

}  // namespace odh::kubernetes
