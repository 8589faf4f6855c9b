#pragma once

#include <memory>

#include "protocol/messages.h"
#include "runs/facilities.h"

namespace odh::runs {

/// The settings that govern one request. Reading them throws, and is never waived by on_failure.
struct Terms {
  Terms(Facilities& facilities, const protocol::Request& request);

  resolve::Inputs inputs() const { return {*config, *settings, env, locations, workspace}; }

  Environment env;
  Locations locations;
  std::shared_ptr<const config::Config> config;
  std::string workspace;
  Environment host_env;  ///< For plugins, which run unconfined.
  std::shared_ptr<const config::Sandbox> settings;
  protocol::Limits limits;
  Strings notices;
};

using Backend = std::shared_ptr<const plugin_host::SandboxBackend>;

/// Throws Error if none works here. That is the only failure that on_failure may waive: a command
/// could bring about any other, and so have the next one run unconfined.
Backend choose_backend(Facilities& facilities, const protocol::Request& request,
                       const Terms& terms);

/// One attempt to start a sandbox.
struct Launch {
  /// Throws Error if the sandbox cannot be set up. `member` is the run's scope, if it has one.
  /// Without `enters_network`, the backend makes a network.
  Launch(Facilities& facilities, const protocol::Request& request, const Terms& terms,
         Backend chosen, const Scopes::Member* member, bool enters_network);

  Backend backend;
  resolve::FilePolicy files;
  std::vector<std::uint16_t> host_ports;
  Fd lock, ledger;
  protocol::Plan plan;
};

}  // namespace odh::runs
