#include "nodes/load.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "nodes/unawaited.h"

namespace odh::nodes {
namespace {

constexpr std::chrono::seconds kPatience{5};

constexpr const char* kMeasure = R"sh(
read -r load rest </proc/loadavg
read -r name kilobytes rest </proc/meminfo
say figures "$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) $load $kilobytes")sh";

Load own_load() {
  Load own{std::max(1U, std::thread::hardware_concurrency())};
  ::getloadavg(&own.load, 1);
  return own;
}

}  // namespace

Load measure(const Link& link, const std::stop_token& stop) {
  link.open(stop);
  link.check(stop);
  std::istringstream figures;
  try {
    figures.str(link.ssh(stop).run(kMeasure)["figures"]);
  } catch (const Error& error) {
    link.check(stop);
    throw Unreachable(link.node(), error.what());
  }
  Load found;
  std::uint64_t kilobytes = 0;
  if (!(figures >> found.cpus >> found.load >> kilobytes) || found.cpus < 1 || found.load < 0)
    throw Unreachable(link.node(), "it reports its load as " + printable(figures.str()));
  found.memory_bytes = static_cast<std::int64_t>(kilobytes * 1024);
  return found;
}

std::string lightest(const std::map<std::string, Load>& loads, const Placed& placed) {
  return std::ranges::min_element(
             loads, {},
             [&](const auto& entry) {
               const auto& [name, it] = entry;
               return (it.load + 1 + (placed.contains(name) ? placed.at(name) : 0)) /
                      static_cast<double>(it.cpus);
             })
      ->first;
}

std::string least_loaded(store::Database& database, const Locations& locations,
                         plugin_host::Host& plugins, const config::Config& config,
                         const Environment& env, const Placed& placed) {
  std::map<std::string, std::future<Load>> asked;
  const std::vector<Node> nodes = Registry(database).all();
  if (nodes.empty()) return kLocal;
  for (const Node& node : nodes) {
    if (node.is_cluster()) continue;
    asked[node.name] = unawaited([link = Link(node, locations, env)] { return measure(link); });
  }
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  std::map<std::string, Load> loads;
  Strings reasons;
  try {
    runtimes::select(plugins, config, env, false);
    loads[kLocal] = own_load();
  } catch (const Error& error) {
    reasons.emplace_back(error.what());
  }
  for (auto& [name, answer] : asked) {
    try {
      if (answer.wait_until(deadline) == std::future_status::timeout)
        throw Error("the node " + name + " has not answered");
      const Load load = answer.get();
      loads[name] = load;
    } catch (const Error& error) {
      reasons.emplace_back(error.what());
    }
  }
  if (!loads.empty()) return lightest(loads, placed);
  for (const Node& node : nodes) {
    try {
      if (!node.is_cluster()) continue;
      runtimes::cluster_at(plugins, config, env, node.kind, node.destination)->list();
      return node.name;
    } catch (const Error& error) {
      reasons.emplace_back(error.what());
    }
  }
  throw Error("no machine can run it:\n  " + join(reasons, "\n  "));
}

}  // namespace odh::nodes
