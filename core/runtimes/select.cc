#include <odh/runtime.h>

#include "runtimes/plugin_runtime.h"

namespace odh::runtimes {

RuntimePtr select(plugin_host::Host& host, const config::Config& config, const Environment& env,
                  bool for_services) {
  plugin_host::ChosenRuntime engine = host.select_runtime(config, env, false);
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
