#pragma once

#include <map>

#include "nodes/link.h"
#include "runtimes/runtime.h"

namespace odh::nodes {

struct Load {
  std::int64_t cpus = 1, memory_bytes = 0;
  double load = 0;  ///< The kernel's average over a minute.
};

/// Connects if it must, and makes sure that the engine answers. Throws Unreachable.
Load measure(const Link& link, const std::stop_token& stop = {});

using Placed = std::map<std::string, int>;

/// The machine that would have the least load for each CPU with one more variant. Each variant in
/// `placed` counts as a load of one. A tie goes to the first name. `loads` must not be empty.
std::string lightest(const std::map<std::string, Load>& loads, const Placed& placed);

/// That among the nodes that answer within a few seconds, and "local" if it has an engine.
/// `placed` has the variants that are too new to show in a load. Failing those, the first cluster
/// that answers, as it has no load to compare. Throws Error if there is none.
std::string least_loaded(store::Database& database, const Locations& locations,
                         plugin_host::Host& plugins, const config::Config& config,
                         const Environment& env, const Placed& placed);

}  // namespace odh::nodes
