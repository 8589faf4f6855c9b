#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>

#include "base/fd.h"
#include "base/text.h"

// Processes and signals on Linux and macOS.
namespace odh {

/// Sets the signal mask, and returns the one from before.
std::uint64_t swap_signal_mask(std::uint64_t mask);

/// Blocks every signal, and returns the mask from before.
std::uint64_t block_all_signals();

/// Becomes the command, looked up on the PATH in `env` as a shell would, with this signal mask.
/// If it cannot, says why on stderr and exits 127 (not found) or 126.
[[noreturn]] void exec_command(const Strings& argv, const Strings& env, std::uint64_t signal_mask);

/// Readable once the child has ended.
Fd watch_exit(pid_t child);

void close_from(int first);

sigset_t only_signal(int signal);

/// Readable while one of these signals, which must be blocked, is waiting to be taken.
Fd watch_signals(const sigset_t& signals);

struct TakenSignal {
  int number = 0;  ///< 0 if none was waiting.
  bool from_terminal = false;
};
TakenSignal take_signal(int watch);

/// Drops a blocked signal if it is waiting.
void discard_signal(int signal);

}  // namespace odh
