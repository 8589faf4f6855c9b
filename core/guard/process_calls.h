#pragma once

#include "guard/context.h"

namespace odh::guard {

/// Covers are what stops a denied program. This explains the failure, and also stops a program of
/// that name in a place that nobody searched.
Reply run_program(Context& context, const PathArg& path);

/// prlimit on another process. It needs only the same user, and a starved guard could not count.
Reply limit_process(pid_t process);

/// kill(0, signal). The command shares its caller's process group, so that job control works;
/// only the part of the group that is inside the sandbox gets the signal.
Reply signal_group(Context& context, int signal);

/// tcsetpgrp(). A shell that ends gives the terminal back to the group that it started in. The
/// caller's group reads as 0 in here, so only the runner can name it.
Reply set_foreground(Context& context, const Call& call);

}  // namespace odh::guard
