#pragma once

#include <memory>

#include "protocol/messages.h"
#include "runs/facilities.h"

namespace odh::runs {

/// The settings that govern one request. Reading them throws, and is never waived by on_failure.
struct Terms {
  Terms(Facilities& facilities, const protocol::Request& request);

  resolve::Inputs inputs() const {
    return {*config, *settings, env, locations, workspace, declared};
  }

  Environment env, declared;
  Locations locations;
  std::shared_ptr<const config::Config> config;
  std::string workspace;
  Environment host_env;  ///< For plugins, which run unconfined.
  std::shared_ptr<const config::Sandbox> settings;
  protocol::Limits limits;
  Strings notices;
};

/// The ports of this host that no rule opens.
std::vector<std::uint16_t> forbidden_ports(const Facilities& facilities,
                                           const config::Config& config);

}  // namespace odh::runs
