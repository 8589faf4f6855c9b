#pragma once

#include "api/linux/environment_routes.h"
#include "nodes/keeper.h"

namespace odh::api {

std::int64_t environments_on(store::Database& database, const std::string& node);

/// /api/nodes.
Routes node_routes(EnvironmentRoutes& routes, nodes::Keeper& keeper);

}  // namespace odh::api
