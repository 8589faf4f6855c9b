#pragma once

#include <memory>
#include <string>

#include "approvals/service.h"
#include "base/locations.h"
#include "environments/registry.h"
#include "nodes/registry.h"
#include "runtimes/runtime.h"

namespace odh::environments {

/// Where containers run: in a cluster's place, else on a node, else on this machine.
struct Host {
  std::string node, runtime, place;
  auto operator<=>(const Host&) const = default;
};

/// Who asks, and what the process has for them.
struct Context {
  const Locations& locations;
  store::Database& database;
  plugin_host::Host& plugins;
  approvals::Service& approvals;
  std::shared_ptr<const config::Config> config;
  Environment env;
  runtimes::Progress progress;  ///< What it is told is safe for a terminal.

  Registry registry() const { return Registry(database); }
  /// Throws UsageError if there is none.
  nodes::Node node(const std::string& name) const { return nodes::Registry(database).get(name); }
  runtimes::RuntimePtr runtime(const Host& host, const Environment& safe_env,
                               bool for_services = false) const;
  runtimes::RuntimePtr cluster(const std::string& runtime, const std::string& place) const;
  /// That of its container, or of the one that it is about to get.
  Host host_of(const Record& record) const;
  /// Throws Error, within a moment, unless the node answers. This machine, "", always does.
  void require_answer(const std::string& node, const Environment& safe_env) const;
  std::string folder() const { return locations.state_dir + "/environments"; }
};

}  // namespace odh::environments
