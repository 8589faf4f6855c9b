#pragma once

#include "api/linux/environment_routes.h"

namespace odh::api {

/// /api/tasks. docs/tasks.md lists them.
Routes task_routes(EnvironmentRoutes& environments);

}  // namespace odh::api
