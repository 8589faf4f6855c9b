// odh-inspect: loads the plugin on its stdin and describes it in JSON, so that a faulty one takes
// only this process down.
#include <sys/resource.h>
#include <unistd.h>

#include "base/fd.h"
#include "plugin_host/inspection.h"

int main() {
  using namespace odh;
  const rlimit no_core_file{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  // Ends a hang even if the parent is killed before its own, shorter timeout.
  ::alarm(30);
  const Fd report = Fd::copy_of(STDOUT_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  const std::string bytes = read_up_to(STDIN_FILENO, std::string::npos);
  write_all(report.get(), plugin_host::inspect_here(bytes).to_json().dump());
}
