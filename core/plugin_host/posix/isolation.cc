#include "plugin_host/isolation.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace odh::plugin_host {

Fd become_expendable(unsigned seconds) {
  const rlimit no_core_file{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  // A crash is to show as one, also where a sanitizer would catch it.
  for (const int crash : {SIGSEGV, SIGBUS, SIGABRT, SIGILL}) std::signal(crash, SIG_DFL);
  ::alarm(seconds);
  Fd report = Fd::copy_of(STDOUT_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  return report;
}

}  // namespace odh::plugin_host
