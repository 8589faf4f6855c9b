#include "plugin_tool/runtime_checks.h"

namespace odh::plugin_tool {

IsolatedChecks runtime_checks() {
  return {};
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): on Linux it is changed.
void run_runtime_checks(Candidate /*plugin*/, const std::string& /*image*/,
                        const std::string& /*engine*/, Findings& findings) {
  findings.push_back({"probe", Finding::Status::failed, "odh uses runtimes only on Linux",
                      "Run the suite there."});
}

}  // namespace odh::plugin_tool
