#pragma once

#include "kubernetes/cluster.h"

// The functions of odh.runtime/1. Each reads its request from the cluster's call, and answers
// there.
namespace odh::kubernetes {

// lifecycle.cc
void create(const Cluster& cluster);
void start(const Cluster& cluster);
void stop(const Cluster& cluster);
void remove(const Cluster& cluster);

// state.cc
void inspect(const Cluster& cluster);
void list(const Cluster& cluster);
void watch(const Cluster& cluster);
/// A workload's StatefulSet, or throws.
json::value present_set(const Cluster& cluster, const std::string& workload);

// streams.cc
int exec(const Cluster& cluster, const sdk::Exec& exec);
void logs(const Cluster& cluster);

}  // namespace odh::kubernetes
