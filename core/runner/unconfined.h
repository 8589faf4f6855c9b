#pragma once

#include "protocol/messages.h"
#include "runner/signals.h"

namespace odh::runner {

/// Runs the command as it is, for a user who has switched the sandbox off or set on_failure to
/// "run". Returns its status. `wall_ms` is 0 for no limit.
int run_unconfined(const protocol::Request& request, std::int64_t wall_ms, const Signals& signals);

}  // namespace odh::runner
