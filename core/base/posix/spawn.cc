#include "base/spawn.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "base/clock.h"
#include "base/error.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/memory_file.h"
#include "base/path.h"

namespace odh {

std::vector<char*> c_strings(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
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
  const Fd exited = watch_exit(child);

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

int own_process_id() {
  return ::getpid();
}

std::uint32_t own_user_id() {
  return ::geteuid();
}

std::uint32_t own_group_id() {
  return ::getegid();
}

Strings shell_argv(const std::string& script) {
  return {default_shell(), "-c", script};
}

std::string default_shell() {
  return ::access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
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
