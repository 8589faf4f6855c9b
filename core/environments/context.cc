#include "environments/context.h"

#include "nodes/node_runtime.h"
#include "plugin_host/host.h"

namespace odh::environments {

runtimes::RuntimePtr Context::runtime(const Host& host, const Environment& safe_env,
                                      bool for_services) const {
  if (!host.place.empty())
    return runtimes::cluster_at(plugins, *config, safe_env, host.runtime, host.place, for_services);
  if (!host.node.empty())
    return nodes::runtime_of(node(host.node), locations, plugins, *config, safe_env, for_services);
  config::Config naming = *config;
  naming.plugins.runtime = host.runtime;
  return runtimes::select(plugins, naming, safe_env, for_services);
}

runtimes::RuntimePtr Context::cluster(const std::string& runtime, const std::string& place) const {
  return runtimes::cluster_at(plugins, *config, env, runtime, place);
}

Host Context::host_of(const Record& record) const {
  if (record.made) return {record.node, record.made->runtime, record.place};
  return {record.node, record.node.empty() ? config->plugins.runtime : "auto"};
}

void Context::require_answer(const std::string& node, const Environment& safe_env) const {
  constexpr int kMomentMs = 1500;
  if (!node.empty()) nodes::require_answer(this->node(node), locations, safe_env, kMomentMs);
}

}  // namespace odh::environments
