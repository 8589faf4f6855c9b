#pragma once

#include "api/linux/environment_routes.h"
#include "ports/ports.h"

namespace odh::api {

/// An environment's /ports and /usage.
Routes port_routes(EnvironmentRoutes& routes, ports::Ports& ports);

}  // namespace odh::api
