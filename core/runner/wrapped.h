#pragma once

#include <optional>
#include <string>

#include "base/channel.h"
#include "runner/outcome.h"
#include "runner/signals.h"

namespace odh::runner {

/// Runs the plan of a backend that hosts no guard, until the backend and all that it started have
/// gone. If the command did not start, returns why.
std::optional<std::string> run_wrapped(const Channel& server, const protocol::Plan& plan,
                                       const Signals& signals, Outcome& outcome);

}  // namespace odh::runner
