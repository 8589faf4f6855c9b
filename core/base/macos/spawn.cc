#include "base/spawn.h"

#include <fcntl.h>
#include <libproc.h>
#include <spawn.h>
#include <sys/event.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/exec.h"

namespace odh {
namespace {

/// Returns the copies that the actions refer to.
std::vector<Fd> arrange(posix_spawn_file_actions_t& actions, const std::vector<int>& fds) {
  const int count = std::max(static_cast<int>(fds.size()), 3);
  std::vector<Fd> lifted;
  for (int number = 0; number < count; ++number) {
    int failure = 0;
    if (number >= static_cast<int>(fds.size()) || fds[number] < 0) {
      failure = ::posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
    } else {
      // Lift every source clear of the numbers that are about to be overwritten.
      lifted.emplace_back(
          check(::fcntl(fds[number], F_DUPFD_CLOEXEC, count), "cannot copy a descriptor"));
      failure = ::posix_spawn_file_actions_adddup2(&actions, lifted.back().get(), number);
    }
    if (failure != 0) throw SystemError("cannot pass a descriptor on", failure);
  }
  return lifted;
}

}  // namespace

Process spawn(const SpawnOptions& options) {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawnattr_init(&attributes);
  const std::shared_ptr<void> cleanup(nullptr, [&](void*) {
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
  });
  const std::vector<Fd> lifted = arrange(actions, options.fds);

  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  ::posix_spawnattr_setsigmask(&attributes, options.block_signals ? &all : &none);
  ::posix_spawnattr_setsigdefault(&attributes, options.block_signals ? &none : &all);
  const int flags = POSIX_SPAWN_CLOEXEC_DEFAULT | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                    (options.new_session ? POSIX_SPAWN_SETSID : 0);
  ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  pid_t child = 0;
  const int failure = ::posix_spawn(&child, options.argv.at(0).c_str(), &actions, &attributes,
                                    c_strings(options.argv).data(), c_strings(options.env).data());
  if (failure != 0) throw SystemError("cannot start " + options.argv[0], failure);
  return child;
}

Fd watch_exit(pid_t child) {
  Fd queue(check(::kqueue(), "cannot watch a child process"));
  struct kevent change{};
  EV_SET(&change, child, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  if (::kevent(queue.get(), &change, 1, nullptr, 0, nullptr) == 0) return queue;
  // It has ended already, and a pipe without a writer is readable.
  return std::move(make_pipe().read);
}

void close_from(int first) {
  const int size = ::proc_pidinfo(::getpid(), PROC_PIDLISTFDS, 0, nullptr, 0);
  std::vector<proc_fdinfo> open(std::max(size, 0) / sizeof(proc_fdinfo));
  const int filled = ::proc_pidinfo(::getpid(), PROC_PIDLISTFDS, 0, open.data(), size);
  open.resize(std::max(filled, 0) / sizeof(proc_fdinfo));
  for (const proc_fdinfo& each : open) {
    if (each.proc_fd >= first) ::close(each.proc_fd);
  }
}

}  // namespace odh
