#pragma once

#include <odh/runtime.h>

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "base/environment.h"
#include "base/json.h"
#include "plugin_host/instance.h"
#include "plugin_host/sandbox_backend.h"

namespace odh::plugin_host {

/// One call of a function of odh.runtime/1. Failures are Errors that are safe to print.
class RuntimeCall {
 public:
  using Receiver = std::function<void(std::string_view text)>;

  /// A timeout of 0 is none. A plugin that goes on long after it, or after `cancel`, is given up.
  RuntimeCall(std::shared_ptr<const Instance> plugin, const Environment& env,
              std::uint32_t timeout_ms);

  /// From any thread, before or during the call.
  void cancel();

  /// Returns its result, unless `on_result` takes that as it comes.
  std::string run(odh_runtime_fn odh_runtime::* function, const Json& request);
  /// Returns the exit status. `streams` are stdin, stdout and stderr, or -1.
  int exec(const Json& request, const Strings& argv, std::array<int, 3> streams, bool terminal);

  /// Called on another thread, while the caller waits.
  Receiver on_progress, on_result;

 private:
  struct Flight;
  using Body = std::function<int32_t(const odh_runtime& table, odh_instance* instance,
                                     const odh_runtime_call* call, const odh_sink* error)>;
  std::string invoke(const Json& request, Body body);

  std::shared_ptr<Flight> flight_;
};

/// A plugin's failure is a result here. `enforces` holds its traits.
Probe probe_runtime(const std::shared_ptr<const Instance>& plugin, const Environment& env);

}  // namespace odh::plugin_host
