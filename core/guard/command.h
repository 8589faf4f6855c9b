#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

#include "guard/context.h"

namespace odh::guard {

struct Command {
  pid_t pid = 0;
  Fd listener;  ///< Where its intercepted calls arrive. The first of them is its exec.
};

/// Starts the confined command, and settles `context.features.killable`. Throws Error.
Command start_command(Context& context, std::span<const Fd> stdio, std::uint64_t signal_mask);

}  // namespace odh::guard
