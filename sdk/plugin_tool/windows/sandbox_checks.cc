#include "plugin_tool/sandbox_checks.h"

namespace odh::plugin_tool {

void run_sandbox_checks(const Candidate& /*plugin*/, const Environment& /*env*/,
                        Findings& findings) {
  findings.push_back({"claims", Finding::Status::failed,
                      "they were not checked: the sandbox suite needs a POSIX shell",
                      "On Windows use `odh-plugin validate`, and test the backend yourself."});
}

}  // namespace odh::plugin_tool
