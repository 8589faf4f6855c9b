#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

namespace odh::plugin_host {

/// A call into a plugin, on a thread of its own. Nothing can end a call that hangs, but odh can go
/// on without it: the call must therefore own all that it uses.
class Errand {
 public:
  static constexpr int kForEver = -1;

  /// Throws Problem if too many calls of this plugin have been given up and are still out.
  Errand(const std::string& plugin, std::function<void()> call);
  Errand(const Errand&) = delete;
  /// Gives the call up, unless it has returned.
  ~Errand();

  /// Whether it returned within `ms`, and before a stop. Throws what it threw.
  bool wait(int ms, const std::stop_token& stop = {});

 private:
  struct State;
  std::shared_ptr<State> state_;
  std::thread thread_;
};

/// Makes an Errand of `call`, which is the plugin's `function`. Throws Problem if it hangs.
void call_in_time(const std::string& plugin, const char* function, std::function<void()> call);

template <class Call>
auto result_in_time(const std::string& plugin, const char* function, Call call) {
  const auto result = std::make_shared<std::optional<decltype(call())>>();
  call_in_time(plugin, function, [result, call = std::move(call)] { result->emplace(call()); });
  return std::move(*result).value();
}

}  // namespace odh::plugin_host
