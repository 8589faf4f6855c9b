#include "plugin_host/runtime_call.h"
#include "plugin_host/runtime_services.h"

namespace odh::plugin_host {

const odh_process* process_service() {
  return nullptr;
}

Probe probe_runtime(const std::shared_ptr<const Instance>& /*plugin*/, const Environment& /*env*/) {
  return {false, "odh uses runtimes only on Linux"};
}

}  // namespace odh::plugin_host
