#include "runtimes/callee.h"

namespace odh::runtimes {

using plugin_host::RuntimeCall;

void Callee::require(Function function, const std::string& ability) const {
  if (table().*function != nullptr) return;
  throw Error("the runtime " + name() + " cannot " + ability +
              ". Name another one in plugins.runtime.");
}

std::string Callee::ask(Function function, const Json& request, std::uint32_t timeout_ms) const {
  return RuntimeCall(plugin, env, timeout_ms).run(function, request);
}

void Callee::work(Function function, const Json& request, const Progress& progress,
                  RuntimeCall::Receiver on_result) const {
  RuntimeCall call(plugin, env, 0);
  call.on_progress = progress.say;
  call.on_result = std::move(on_result);
  const std::stop_callback on_stop(progress.stop, [&] { call.cancel(); });
  call.run(function, request);
}

int Callee::exec(const Json& request, const Runtime::Exec& exec,
                 const std::stop_token& stop) const {
  RuntimeCall call(plugin, env, 0);
  const std::stop_callback on_stop(stop, [&] { call.cancel(); });
  return call.exec(request, exec.argv, {exec.in, exec.out, exec.err}, exec.terminal);
}

}  // namespace odh::runtimes
