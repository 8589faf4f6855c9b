#include "plugin_host/child.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "base/clock.h"
#include "base/memory_file.h"

namespace odh::plugin_host {
namespace {

/// Keeps the first MiB of what a pipe holds, and stops watching it at its end.
void drain(pollfd& pipe, std::string& kept) {
  if (pipe.revents == 0) return;
  char buffer[16384];
  const ssize_t count = ::read(pipe.fd, buffer, sizeof buffer);
  if (count <= 0) pipe.fd = -1;
  if (count > 0 && kept.size() < (1 << 20)) kept.append(buffer, count);
}

}  // namespace

Captured run_with_files(const Strings& argv, const Strings& env, const Strings& files,
                        int timeout_ms) {
  Pipe out = make_pipe(), err = make_pipe();
  SpawnOptions options{.argv = argv, .env = env, .new_session = true};
  options.fds = {-1, out.write.get(), err.write.get()};
  std::vector<Fd> open;
  for (const std::string& file : files) {
    options.fds.push_back(open.emplace_back(memory_file(file)).get());
  }
  const pid_t child = spawn(options);
  out.write.reset();
  err.write.reset();
  const Fd exited(static_cast<int>(::syscall(SYS_pidfd_open, child, 0)));

  Captured result;
  pollfd watched[] = {{out.read.get(), POLLIN}, {err.read.get(), POLLIN}, {exited.get(), POLLIN}};
  const std::int64_t deadline = steady_ms() + timeout_ms;
  while (!result.timed_out && (watched[0].fd >= 0 || watched[1].fd >= 0 || watched[2].fd >= 0)) {
    const std::int64_t left = deadline - steady_ms();
    result.timed_out = left <= 0;
    if (result.timed_out || ::poll(watched, 3, static_cast<int>(left)) <= 0) continue;
    drain(watched[0], result.out);
    drain(watched[1], result.err);
    if (watched[2].revents != 0) watched[2].fd = -1;
  }
  if (result.timed_out) ::kill(-child, SIGKILL);
  result.status = wait_for(child);
  return result;
}

}  // namespace odh::plugin_host
