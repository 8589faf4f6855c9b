#pragma once

#include "api/linux/environment_routes.h"

namespace odh::gateway {
class Gateway;
}
namespace odh::terminals {
class Terminals;
}

// The ways from the dashboard into an environment. docs/dashboard-access.md lists them.
namespace odh::api {

Routes gateway_routes(EnvironmentRoutes& environments, gateway::Gateway& gateway);
Routes terminal_routes(EnvironmentRoutes& environments, terminals::Terminals& terminals);

}  // namespace odh::api
