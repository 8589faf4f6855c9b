#pragma once

#include <optional>

#include "nodes/load.h"

namespace odh::nodes {

struct Status {
  std::string state = "connecting";  ///< Or "connected", "unreachable" or "removed".
  std::string detail;                ///< Why it is unreachable.
  std::optional<Load> load;
};

/// As it is now. It connects if it must.
Status status_of(const Link& link, const std::stop_token& stop = {});

/// Gives the runtime of a cluster, from a node's kind and destination.
using Clusters =
    std::function<runtimes::RuntimePtr(const std::string& runtime, const std::string& place)>;
/// Of a cluster, whose load is its own affair.
Status status_of(const Node& node, const Clusters& clusters);

/// As the API and --json give a node.
Json to_json(const Node& node, const Status& status, std::int64_t environments);

}  // namespace odh::nodes
