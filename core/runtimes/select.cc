#include <odh/runtime.h>

#include "runtimes/plugin_runtime.h"

namespace odh::runtimes {
namespace {

RuntimePtr builder_for(const std::string& cluster, plugin_host::Host& host, config::Config config,
                       const Environment& env) try {
  config.plugins.runtime = "auto";
  RuntimePtr engine = select(host, config, env, false);
  if (engine->is_cluster()) throw Error("the best runtime here is " + engine->name());
  return engine;
} catch (const Error& error) {
  throw Error("its image has a Dockerfile or features, which " + cluster +
              " cannot build. That takes an engine on this machine, or else name a finished "
              "\"image\". But " +
              error.what());
}

RuntimePtr make_cluster(plugin_host::ChosenRuntime chosen, plugin_host::Host& host,
                        const config::Config& config, const Environment& env, bool for_services) {
  const std::string name = chosen.instance->name();
  if (for_services) {
    throw UsageError(
        "\"dockerComposeFile\" has no meaning on " + name +
        ". Describe one container with \"image\" or \"build\", or run it on an engine.");
  }
  return make_runtime(std::move(chosen), nullptr, env,
                      [name, &host, config, env] { return builder_for(name, host, config, env); });
}

}  // namespace

RuntimePtr cluster_at(plugin_host::Host& host, const config::Config& config, Environment env,
                      const std::string& plugin, const std::string& place, bool for_services) {
  // Not probed: that would contact it, and its own answer says more.
  auto instance = host.open(config, plugin, ODH_RUNTIME_ID, env);
  if (!is_cluster(*instance)) {
    throw UsageError("the runtime " + plugin +
                     " runs containers on this machine, not on a cluster.");
  }
  env.set(ODH_RUNTIME_PLACE, place);
  return make_cluster({std::move(instance), {}}, host, config, env, for_services);
}

RuntimePtr select(plugin_host::Host& host, const config::Config& config, const Environment& env,
                  bool for_services) {
  plugin_host::ChosenRuntime engine = host.select_runtime(config, env, false);
  if (is_cluster(*engine.instance))
    return make_cluster(std::move(engine), host, config, env, for_services);
  const auto& table = engine.instance->table<odh_runtime>(ODH_RUNTIME_ID);
  if (!for_services || table.resolve_services != nullptr) {
    return make_runtime(std::move(engine), nullptr, env);
  }
  if (table.describe_engine == nullptr) {
    throw Error("the runtime " + engine.instance->name() +
                " cannot run Compose files. Name another one in plugins.runtime.");
  }
  return make_runtime(std::move(engine), host.select_runtime(config, env, true).instance, env);
}

}  // namespace odh::runtimes
