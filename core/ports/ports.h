#pragma once

#include <memory>

#include "environments/live.h"
#include "store/event_bus.h"

namespace odh::ports {

/// The forwarded ports and host ports of every running environment, all on one thread. It
/// publishes "ports". Thread-safe.
class Ports {
 public:
  Ports(store::EventBus& events, std::uint16_t dashboard);
  ~Ports();

  /// What it returns must not outlive this.
  environments::Companion companion();

  /// With empty lists if that environment is not running.
  Json describe(const std::string& environment);

  /// These throw Error if it is not running.
  void add(const std::string& environment, std::uint16_t port);
  bool remove(const std::string& environment, std::uint16_t port);
  Json usage(const std::string& environment);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace odh::ports
