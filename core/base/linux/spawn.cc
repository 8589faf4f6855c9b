#include "base/spawn.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "base/path.h"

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

std::vector<char*> c_strings(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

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

int shell_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw_errno("cannot wait for a child process");
  }
  return shell_status(status);
}

Captured run_captured(const Strings& argv, const Strings& env, int timeout_ms,
                      std::string_view input, const Strings& files) {
  constexpr std::size_t kKept = 1 << 20;
  Pipe out = make_pipe(), err = make_pipe();
  const Fd in = memory_file(input);
  SpawnOptions options{argv, env, {in.get(), out.write.get(), err.write.get()}, true};
  std::vector<Fd> open;
  for (const std::string& file : files) {
    options.fds.push_back(open.emplace_back(memory_file(file)).get());
  }
  const pid_t child = spawn(options);
  out.write.reset();
  err.write.reset();
  const Fd exited(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));

  Captured result;
  std::string* kept[] = {&result.out, &result.err};
  pollfd watched[] = {{out.read.get(), POLLIN}, {err.read.get(), POLLIN}, {exited.get(), POLLIN}};
  const std::int64_t deadline = steady_ms() + timeout_ms;
  while (std::ranges::any_of(watched, [](const pollfd& entry) { return entry.fd >= 0; })) {
    const std::int64_t left = deadline - steady_ms();
    if (left <= 0) {
      result.timed_out = true;
      ::kill(-child, SIGKILL);
      break;
    }
    if (::poll(watched, 3, static_cast<int>(left)) <= 0) continue;
    if (watched[2].revents != 0) watched[2].fd = -1;
    for (int stream = 0; stream < 2; ++stream) {
      if (watched[stream].revents == 0) continue;
      char buffer[16384];
      const ssize_t count = ::read(watched[stream].fd, buffer, sizeof buffer);
      if (count <= 0) watched[stream].fd = -1;
      if (count > 0 && kept[stream]->size() < kKept) kept[stream]->append(buffer, count);
    }
  }
  result.status = wait_for(child);
  return result;
}

std::optional<std::string> find_program(std::string_view name, std::string_view path_variable) {
  for (const std::string_view folder : split(path_variable, ':')) {
    std::string path = join_path(folder, name);
    if (folder.starts_with('/') && ::access(path.c_str(), X_OK) == 0 &&
        resolve_path(path).type == FileType::file) {
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace odh
