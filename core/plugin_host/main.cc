// odh-inspect: loads the plugin on its stdin and describes it in JSON, so that a faulty one takes
// only this process down.
#include "plugin_host/inspection.h"
#include "plugin_host/isolation.h"

int main() {
  using namespace odh;
  const Fd report = plugin_host::become_expendable(30);
  const std::string bytes = read_up_to(0, std::string::npos);
  write_all(report.get(), plugin_host::inspect_here(bytes).to_json().dump());
}
