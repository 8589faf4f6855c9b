#pragma once

#include <optional>
#include <string>

#include "base/channel.h"
#include "runner/launcher.h"
#include "runner/outcome.h"
#include "runner/signals.h"

namespace odh::runner {

/// Launches a Plan as the runner's own child, and relays between its guard and the server until the
/// command has ended. If the command did not start, returns why.
std::optional<std::string> run_confined(const Channel& server, const protocol::Plan& plan,
                                        std::span<const Fd> fds, Launched& guessed,
                                        const Signals& signals, const Terminal& terminal,
                                        Outcome& outcome);

}  // namespace odh::runner
