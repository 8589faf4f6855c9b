#pragma once

#include "base/channel.h"
#include "base/text.h"
#include "inside/messages.h"

// The container's end of one command.
namespace odh::inside {

/// Runs it, with `env` added. If the stream closes first, it ends the
/// command. Returns the command's outputs that something in the background still holds.
std::vector<Fd> serve_command(const Channel& channel, const Start& start, const Strings& env);

/// What the helper starts for that: takes the terminal, enters the folder and becomes `argv`.
[[noreturn]] void enter(const std::string& folder, const Strings& argv);

}  // namespace odh::inside
