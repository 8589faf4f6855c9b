#pragma once

#include <string>

#include "base/text.h"

// What the runner got from whoever started it.
namespace odh::runner {

/// Throws Error for a stream that must not reach a sandbox.
void check_streams();

std::string callers_folder();

/// Gives the streams and the arguments to another program, and ends with its status.
[[noreturn]] void hand_over_to(const std::string& program, char** args);

}  // namespace odh::runner
