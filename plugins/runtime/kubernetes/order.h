#pragma once

#include "kubernetes/storage.h"

namespace odh::kubernetes {

/// A request to create.
struct Order {
  Workload workload;
  json::value requirements;
  std::vector<Copy> copies;
};

/// Throws, naming it, for a setting that has no meaning on a cluster. It leaves `copies` empty.
Order read_order(const json::value& request);

}  // namespace odh::kubernetes
