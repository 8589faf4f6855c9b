#include "base/exec.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/spawn.h"

namespace odh {

std::uint64_t block_all_signals() {
  std::uint64_t all = ~0ULL, before = 0;
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  return before;
}

void exec_command(const Strings& argv, const Strings& env, std::uint64_t signal_mask) {
  std::vector<char*> variables = c_strings(env);
  environ = variables.data();
  ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &signal_mask, nullptr, sizeof signal_mask);
  ::execvp(argv[0].c_str(), c_strings(argv).data());
  const int error = errno;
  ::dprintf(STDERR_FILENO, "odh: cannot run %s: %s\n", printable(argv[0]).c_str(),
            error == ENOENT ? "not found" : std::strerror(error));
  ::_exit(error == ENOENT ? 127 : 126);
}

const char* default_shell() {
  return ::access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
}

sigset_t only_signal(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

}  // namespace odh
