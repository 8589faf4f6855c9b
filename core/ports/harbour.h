#pragma once

#include <map>

#include "environments/live.h"
#include "ports/forward.h"
#include "ports/host_port.h"

namespace odh::ports {

/// The ports of one running container. For the loop's thread.
class Harbour {
 public:
  /// `changed` is called when `describe` has something new to say.
  Harbour(egress::Loop& loop, egress::Relay& relay, const environments::Live& live,
          std::uint16_t dashboard, std::function<void()> changed);

  /// Throws Error if there are too many.
  void add(std::uint16_t port);
  /// False if it is not forwarded.
  bool remove(std::uint16_t port);

  Json describe() const;
  const environments::Live live;

 private:
  egress::Task<> keep_up();
  /// Follows the config as it is now, and tries again what has failed.
  void review();
  void place_forwards(const PortSet& reserved);
  void offer_host_ports(const std::vector<std::uint16_t>& wanted);
  void announce();

  /// Apart, since the answer to a forwarded request may need a host port.
  Line inward_, outward_;
  const std::uint16_t dashboard_;
  std::function<void()> changed_;
  std::shared_ptr<const config::Config> config_;  ///< The last that could be read.
  std::optional<bool> on_host_network_;
  std::string announced_;
  std::list<Forward> forwards_;
  std::map<std::uint16_t, HostPort> host_ports_;
  egress::Crowd upkeep_;
};

}  // namespace odh::ports
