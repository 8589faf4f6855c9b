#pragma once

#include "environments/site.h"
#include "hosted/client.h"

namespace odh::tasks {

/// Calls `use` with the environment's OpenCode, over a link of its own, so it needs no server.
/// Throws Error, also if the container takes too long.
void visit_agent(const environments::Site& site,
                 const std::function<void(const hosted::Client&)>& use);

}  // namespace odh::tasks
