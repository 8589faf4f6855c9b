#pragma once

#include "guard/context.h"

namespace odh::guard {

/// Covers are what stops a denied program. This explains the failure, and also stops a program of
/// that name in a place that nobody searched.
Reply run_program(Context& context, const std::string& path);

/// kill(0, signal). The command shares its caller's process group, so that job control works;
/// only the part of the group that is inside the sandbox gets the signal.
Reply signal_group(Context& context, int signal);

}  // namespace odh::guard
