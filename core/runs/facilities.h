#pragma once

#include "approvals/service.h"
#include "config/load.h"
#include "egress/proxy.h"
#include "plugin_host/host.h"
#include "protocol/rendezvous.h"
#include "resolve/resolver.h"
#include "runs/guesses.h"
#include "runs/networks.h"
#include "runs/owner.h"
#include "runs/scopes.h"
#include "store/run_log.h"

namespace odh::runs {

/// What runs use that the rest of the server uses too.
struct Shared {
  Locations locations;
  store::RunLog& log;
  config::Cache& configs;
  plugin_host::Host& plugins;
  approvals::Service& approvals;
  Owner* owner = nullptr;
};

/// What every run of one server has in common.
struct Facilities : Shared {
  Facilities(const Shared& shared, Scopes::Listen listen)
      : Shared(shared), scopes(shared.locations, std::move(listen)) {}

  const std::string identity = protocol::identity();
  resolve::Resolver resolver;
  egress::Proxy proxy;
  SpareNetworks spare_networks;
  Guesses guesses;
  Scopes scopes;
};

}  // namespace odh::runs
