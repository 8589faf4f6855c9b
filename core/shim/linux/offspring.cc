#include "shim/offspring.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "base/error.h"
#include "base/exec.h"
#include "base/files.h"
#include "base/number.h"
#include "base/spawn.h"

namespace odh::shim {
namespace {

std::multimap<pid_t, pid_t> children_by_parent() {
  std::multimap<pid_t, pid_t> children;
  for (const FolderEntry& entry : list_folder("/proc")) {
    const auto pid = parse_integer(entry.name);
    if (!pid) continue;
    const Fd file(::open(("/proc/" + entry.name + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    char text[256];
    const ssize_t size = ::read(file.get(), text, sizeof text);
    if (size <= 0) continue;
    // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    const std::string_view line(text, size);
    const auto fields = split(line.substr(line.rfind(')') + 1), ' ');
    if (fields.size() > 1) children.emplace(parse_integer(fields[1]).value_or(0), *pid);
  }
  return children;
}

}  // namespace

Offspring::Offspring() {
  check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt the command's orphans");
  ::signal(SIGCHLD, SIG_DFL);
  const sigset_t children = only_signal(SIGCHLD);
  ended_.reset(
      check(::signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC), "cannot watch the command"));
}

std::optional<int> Offspring::reap(pid_t wanted) const {
  signalfd_siginfo ignored;
  while (::read(fd(), &ignored, sizeof ignored) > 0) {
  }
  std::optional<int> found;
  int status = 0;
  for (pid_t child = 0; (child = ::waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
    if (child == wanted) found = shell_status(status);
  }
  return found;
}

bool Offspring::signal_all(int signal) {
  return signal_below(::getpid(), signal);
}

bool signal_below(pid_t top, int signal) {
  auto children = children_by_parent();
  bool any = false;
  for (std::vector<pid_t> parents = {top}; !parents.empty();) {
    const pid_t parent = parents.back();
    parents.pop_back();
    while (auto child = children.extract(parent)) {
      any = ::kill(child.mapped(), signal) == 0 || any;
      parents.push_back(child.mapped());
    }
  }
  return any;
}

void Offspring::end_all() {
  for (pid_t ended = 0; (ended = ::waitpid(-1, nullptr, WNOHANG | __WALL)) >= 0;) {
    if (ended > 0) continue;
    if (!signal_all(SIGKILL)) return;
    ::usleep(500);
  }
}

}  // namespace odh::shim
