#pragma once

#include "base/error.h"
#include "plugin_host/runtime_call.h"
#include "runtimes/runtime.h"

namespace odh::runtimes {

/// A runtime plugin, as one caller uses it. Every call throws Error.
struct Callee {
  using Function = odh_runtime_fn odh_runtime::*;

  /// For a call that nobody can cancel.
  static constexpr std::uint32_t kTimeoutMs = 60'000;

  const std::string& name() const { return plugin->name(); }
  const odh_runtime& table() const { return plugin->table<odh_runtime>(ODH_RUNTIME_ID); }
  /// Throws unless it has this optional function.
  void require(Function function, const std::string& ability) const;

  std::string ask(Function function, const Json& request,
                  std::uint32_t timeout_ms = kTimeoutMs) const;
  /// Takes as long as it needs, or until `progress` stops it.
  void work(Function function, const Json& request, const Progress& progress,
            plugin_host::RuntimeCall::Receiver on_result = {}) const;
  int exec(const Json& request, const Runtime::Exec& exec, const std::stop_token& stop) const;

  /// Converts one of its results.
  template <class Convert>
  std::invoke_result_t<Convert, Json> read(std::string_view result, Convert convert) const {
    try {
      return convert(parse_json(result));
    } catch (const Error& error) {
      throw Error("the runtime " + name() + " gave a faulty answer: " + printable(error.what()) +
                  ". Report this to its author.");
    }
  }

  std::shared_ptr<const plugin_host::Instance> plugin;
  Environment env;
};

}  // namespace odh::runtimes
