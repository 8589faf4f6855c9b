#include "base/exec.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/spawn.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace odh {

std::uint64_t block_all_signals() {
  return swap_signal_mask(~0ULL);
}

void exec_command(const Strings& argv, const Strings& env, std::uint64_t signal_mask) {
  std::vector<char*> variables = c_strings(env);
  environ = variables.data();
  swap_signal_mask(signal_mask);
  ::execvp(argv[0].c_str(), c_strings(argv).data());
  const int error = errno;
  ::dprintf(STDERR_FILENO, "odh: cannot run %s: %s\n", printable(argv[0]).c_str(),
            error == ENOENT ? "not found" : std::strerror(error));
  ::_exit(error == ENOENT ? 127 : 126);
}

void discard_signal(int signal) {
  sigset_t waiting;
  if (::sigpending(&waiting) < 0 || sigismember(&waiting, signal) != 1) return;
  const sigset_t one = only_signal(signal);
  ::sigwait(&one, &signal);
}

sigset_t only_signal(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

}  // namespace odh
