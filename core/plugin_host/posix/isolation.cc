#include "plugin_host/isolation.h"

#include <sys/resource.h>
#include <unistd.h>

namespace odh::plugin_host {

Fd become_expendable(unsigned seconds) {
  const rlimit no_core_file{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  ::alarm(seconds);
  Fd report = Fd::copy_of(STDOUT_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  return report;
}

}  // namespace odh::plugin_host
