#pragma once

#include <csignal>
#include <cstdint>

#include "base/text.h"

namespace odh {

/// Blocks every signal, and returns the mask from before.
std::uint64_t block_all_signals();

/// Becomes the command, looked up on the PATH in `env` as a shell would, with this signal mask.
/// If it cannot, says why on stderr and exits 127 (not found) or 126.
[[noreturn]] void exec_command(const Strings& argv, const Strings& env, std::uint64_t signal_mask);

/// The shell for a command that comes as one string.
const char* default_shell();

sigset_t only_signal(int signal);

}  // namespace odh
