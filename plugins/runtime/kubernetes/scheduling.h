#pragma once

#include "kubernetes/order.h"

// What a pod asks of the cluster, and where it may run.
namespace odh::kubernetes {

/// A size of hostRequirements, or 0.
std::uint64_t required_bytes(const Order& order, const std::string& key);
/// As Kubernetes writes it, rounded up.
std::string quantity(std::uint64_t bytes);

/// A container's `resources`.
json::object resources_of(const Order& order);
void add_placement(const Settings& settings, json::object& pod);

}  // namespace odh::kubernetes
