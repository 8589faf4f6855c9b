#pragma once

#include "engine/operations.h"

namespace odh::runtime {

/// All of a plugin for a kind of Engine, but for its name and rank.
template <class Kind>
class EnginePlugin {
 public:
  using Call = const sdk::RuntimeCall&;
  static constexpr std::string_view version = ODH_VERSION;

  EnginePlugin(sdk::Host host, std::string_view settings) : host_(host) {
    if (settings != "{}") throw std::runtime_error("it has no settings");
  }

  void probe(Call call) const { runtime::probe(Kind(host_, call)); }
  void find_image(Call call) const { runtime::find_image(Kind(host_, call)); }
  void pull(Call call) const { runtime::pull(Kind(host_, call)); }
  void build(Call call) const { runtime::build(Kind(host_, call)); }
  void push(Call call) const { runtime::push(Kind(host_, call)); }
  void create(Call call) const { runtime::create(Kind(host_, call)); }
  void start(Call call) const { runtime::start(Kind(host_, call)); }
  void stop(Call call) const { runtime::stop(Kind(host_, call)); }
  void remove(Call call) const { runtime::remove(Kind(host_, call)); }
  void inspect(Call call) const { runtime::inspect(Kind(host_, call)); }
  void list(Call call) const { runtime::list(Kind(host_, call)); }
  void watch(Call call) const { runtime::watch(Kind(host_, call)); }
  void logs(Call call) const { runtime::logs(Kind(host_, call)); }
  int exec(Call call, const sdk::Exec& exec) const {
    return runtime::exec(Kind(host_, call), exec);
  }
  void describe_engine(Call call) const { runtime::describe_engine(Kind(host_, call)); }

 private:
  sdk::Host host_;
};

}  // namespace odh::runtime
