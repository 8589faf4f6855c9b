#pragma once

#include "api/routes.h"
#include "cli/command.h"
#include "cli/services.h"

// What the API shares with commands. Each call reads the config as it is then.
namespace odh::cli {

api::Reports served_reports(const Invocation& call, Services& services);
api::Allow served_allow(const Invocation& call, Services& services);

}  // namespace odh::cli
