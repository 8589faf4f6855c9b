#pragma once

#include "api/linux/environment_routes.h"
#include "hosted/agents.h"

namespace odh::api {

/// /api/agents, and an environment's /agent. docs/environment-agents.md lists them.
Routes agent_routes(EnvironmentRoutes& environments, const hosted::Agents& agents);

}  // namespace odh::api
