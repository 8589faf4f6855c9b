#include "base/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "base/exec.h"

namespace odh {
namespace {

/// Runs in the child of vfork, so it makes system calls only. Returns errno.
int become(const SpawnOptions& options, std::vector<int>& fds, char** argv, char** env) {
  for (const int space : options.namespaces) {
    if (::setns(space, 0) < 0) return errno;
  }
  const int count = static_cast<int>(fds.size());
  for (int& fd : fds) {
    // Lift every source clear of the numbers that are about to be overwritten.
    if (fd < 0) fd = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    if (fd < count) fd = ::fcntl(fd, F_DUPFD_CLOEXEC, count);
  }
  for (int number = 0; number < count; ++number) {
    if (::dup2(fds[number], number) < 0) return errno;
  }
  if (::syscall(SYS_close_range, count, ~0U, 0) < 0) return errno;
  if (options.new_session) ::setsid();
  if (!options.block_signals) {
    for (int signal = 1; signal < SIGRTMIN; ++signal) ::signal(signal, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
  }
  ::execve(argv[0], argv, env);
  return errno;
}

}  // namespace

pid_t spawn(const SpawnOptions& options) {
  std::vector<char*> argv = c_strings(options.argv);
  std::vector<char*> env = c_strings(options.env);
  std::vector<int> fds = options.fds;
  fds.resize(std::max<std::size_t>(fds.size(), 3), -1);
  sigset_t all, before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  // posix_spawn would do, but its 128 sigaction calls and fresh stack show in every `odh run`.
  volatile int failure = 0;
  const pid_t child = ::vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    failure = become(options, fds, argv.data(), env.data());
    ::_exit(127);
  }
  if (child < 0) failure = errno;
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (failure == 0) return child;
  if (child > 0) wait_for(child);
  throw SystemError("cannot start " + options.argv.at(0), failure);
}

Fd watch_exit(pid_t child) {
  return Fd(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));
}

void close_from(int first) {
  ::close_range(first, ~0U, 0);
}

}  // namespace odh
