#pragma once

#include "approvals/service.h"
#include "base/locations.h"
#include "config/load.h"
#include "plugin_host/host.h"
#include "runs/service.h"
#include "store/database.h"
#include "store/event_bus.h"
#include "store/run_log.h"

namespace odh::cli {

/// What a server owns, whether it is `odh serve` or the private child of one `odh run`.
/// Each member may use those above it.
struct Services {
  explicit Services(const Locations& locations)
      : database(locations.database_file()),
        plugins(locations),
        runs({locations, log, configs, plugins, approvals}) {}

  store::Database database;
  store::EventBus events;
  store::RunLog log{database, &events};
  config::Cache configs;
  plugin_host::Host plugins;
  approvals::Service approvals{database, plugins};
  runs::Service runs;
};

}  // namespace odh::cli
