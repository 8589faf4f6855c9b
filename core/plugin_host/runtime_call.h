#pragma once

#include <odh/runtime.h>

#include <atomic>
#include <functional>
#include <string>

#include "base/environment.h"
#include "base/fd.h"
#include "base/json.h"
#include "plugin_host/instance.h"
#include "plugin_host/sandbox_backend.h"

namespace odh::plugin_host {

/// One call of a function of odh.runtime/1. Failures are Errors that are safe to print.
class RuntimeCall {
 public:
  using Receiver = std::function<void(std::string_view text)>;

  /// A timeout of 0 is none.
  RuntimeCall(const Instance& plugin, const Environment& env, std::uint32_t timeout_ms);

  /// From any thread, before or during the call.
  void cancel();

  /// Returns its result, unless `on_result` takes that as it comes.
  std::string run(odh_runtime_fn odh_runtime::* function, const Json& request);
  void exec(const Json& request, odh_runtime_exec& exec);

  Receiver on_progress, on_result;

 private:
  using Body = std::function<int32_t(const odh_runtime_call* call, const odh_sink* error)>;
  std::string invoke(const Json& request, const Body& body);

  const Instance& plugin_;
  const Environment& env_;
  std::uint32_t timeout_ms_;
  Fd timer_;  ///< Expires at the deadline, or on cancel.
  std::atomic<bool> cancelled_ = false;
};

/// A plugin's failure is a result here. `enforces` holds its traits.
Probe probe_runtime(const Instance& plugin, const Environment& env);

}  // namespace odh::plugin_host
