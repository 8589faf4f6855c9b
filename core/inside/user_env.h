#pragma once

#include <string>

#include "base/text.h"

namespace odh::inside {

/// The variables that the user's shell has when it is started as `probe`, a value of userEnvProbe,
/// says. The answer is kept until a start-up file changes. Thread-safe.
Strings user_env(const std::string& probe);

/// Becomes the user's shell.
[[noreturn]] void exec_shell();

/// What the probe has the shell run.
void print_env();

}  // namespace odh::inside
