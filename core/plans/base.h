#pragma once

#include "plans/plan.h"

namespace odh::plans {

/// Sets what the container is made from: `compose`, `build`, `dockerfile` and `base`. `runtime` may
/// be null, unless the config uses Compose.
void settle_base(Plan& plan, const Environment& env, const runtimes::Runtime* runtime);

/// The main Compose service, with "$" no longer doubled. Null without Compose.
Json main_service(const Plan& plan);

}  // namespace odh::plans
