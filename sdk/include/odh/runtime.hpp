// odh.runtime/1 in C++. runtime.h states the contract. The plugin's class needs:
//
//   static constexpr int priority;
//   static constexpr std::uint32_t role;       // Optional: ODH_RUNTIME_ENGINE.
//   static constexpr odh_str variables[];      // Optional.
//   void probe(const RuntimeCall& call) const; // And so on, for each function that it has.
//   int exec(const RuntimeCall& call, const Exec& exec) const;
#pragma once

#include <iterator>

#include "plugin.hpp"
#include "process.hpp"
#include "runtime.h"

namespace odh::sdk {

/// Valid until the function that got it returns.
class RuntimeCall {
 public:
  explicit RuntimeCall(const odh_runtime_call& call) : call_(call) {}

  std::string_view request() const { return view(call_.request); }
  Strings env() const { return copy(call_.env); }
  /// The caller's variable, or "".
  std::string variable(std::string_view name) const {
    for (std::uint64_t i = 0; i < call_.env.count; ++i) {
      const std::string_view entry = view(call_.env.items[i]);
      if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) {
        return std::string(entry.substr(name.size() + 1));
      }
    }
    return "";
  }

  const odh_cancel* cancel() const { return call_.cancel; }
  bool is_cancelled() const { return call_.cancel->is_cancelled(call_.cancel->context) != 0; }

  void say(std::string_view text) const { write(call_.progress, text); }
  void answer(std::string_view text) const { write(call_.result, text); }

 private:
  const odh_runtime_call& call_;
};

struct Exec {
  Strings argv;
  int in = -1, out = -1, err = -1;
  bool terminal = false;
};

template <class Plugin>
struct RuntimeInterface {
  template <auto member>
  static int32_t call(odh_instance* instance, const odh_runtime_call* call,
                      const odh_sink* error) noexcept {
    return to_status(error, [&] {
      std::invoke(member, from_instance<const Plugin>(instance), RuntimeCall(*call));
    });
  }

  static int32_t exec(odh_instance* instance, const odh_runtime_call* call, odh_runtime_exec* exec,
                      const odh_sink* error) noexcept {
    return to_status(error, [&] {
      const Exec wanted{copy(exec->argv), exec->in, exec->out, exec->err, exec->terminal != 0};
      exec->exit_status = from_instance<const Plugin>(instance).exec(RuntimeCall(*call), wanted);
    });
  }

  static constexpr odh_runtime make_table() {
    odh_runtime made{};
    made.struct_size = sizeof made;
    made.priority = Plugin::priority;
    if constexpr (requires { Plugin::role; }) made.role = Plugin::role;
    if constexpr (requires { Plugin::variables; }) {
      made.variables = {std::data(Plugin::variables), std::size(Plugin::variables)};
    }
    if constexpr (requires { &Plugin::exec; }) made.exec = exec;
#define ODH_OFFER(name) \
  if constexpr (requires { &Plugin::name; }) made.name = call<&Plugin::name>
    ODH_OFFER(probe);
    ODH_OFFER(find_image);
    ODH_OFFER(pull);
    ODH_OFFER(build);
    ODH_OFFER(resolve_services);
    ODH_OFFER(create);
    ODH_OFFER(start);
    ODH_OFFER(stop);
    ODH_OFFER(remove);
    ODH_OFFER(inspect);
    ODH_OFFER(list);
    ODH_OFFER(watch);
    ODH_OFFER(logs);
    ODH_OFFER(describe_engine);
    ODH_OFFER(push);
    ODH_OFFER(locate);
#undef ODH_OFFER
    return made;
  }

  static constexpr std::string_view id = ODH_RUNTIME_ID;
  static constexpr odh_runtime table = make_table();
};

}  // namespace odh::sdk
