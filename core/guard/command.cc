#include "guard/command.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/exec.h"
#include "guard/confinement.h"

namespace odh::guard {
namespace {

struct Outcome {
  Listener listener;
  char problem[512] = {};
};

/// Runs in the child, which at first shares the guard's descriptors: that is how the listener
/// reaches the guard, since sending it would itself be an intercepted call.
[[noreturn]] void become_command(const Context& context, std::span<const Fd> stdio,
                                 const Confinement& confinement, int report,
                                 std::uint64_t signal_mask) {
  Outcome outcome;
  try {
    if (::chdir(context.spec.cwd.c_str()) < 0) {
      throw_errno("cannot enter " + printable(context.spec.cwd) + " inside the sandbox");
    }
    outcome.listener = confinement.apply();
    check(::unshare(CLONE_FILES), "cannot separate from the guard");
  } catch (const Error& error) {
    std::string_view(error.what()).copy(outcome.problem, sizeof outcome.problem - 1);
  }
  if (::write(report, &outcome, sizeof outcome) < 0 || outcome.problem[0] != '\0') ::_exit(1);
  for (int number = 0; number < 3; ++number) ::dup2(stdio[number].get(), number);
  close_from(3);
  exec_command(context.spec.argv, context.spec.env, signal_mask);
}

}  // namespace

Command start_command(Context& context, std::span<const Fd> stdio, std::uint64_t signal_mask) {
  const Confinement confinement(context, stdio);
  const Pipe report = make_pipe();
  const auto pid = static_cast<pid_t>(
      check(::syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0), "cannot start the command"));
  if (pid == 0) become_command(context, stdio, confinement, report.write.get(), signal_mask);

  // The guard holds descriptors on the command's behalf, and must not run out first.
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);

  constexpr int kPatienceMs = 30'000;
  Outcome outcome;
  if (!wait_readable(report.read.get(), kPatienceMs) ||
      ::read(report.read.get(), &outcome, sizeof outcome) != sizeof outcome) {
    throw Error("the command's process ended before it was confined");
  }
  if (outcome.problem[0] != '\0') throw Error(outcome.problem);
  context.features.killable = outcome.listener.killable;
  return {pid, Fd(outcome.listener.fd)};
}

}  // namespace odh::guard
