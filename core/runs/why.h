#pragma once

#include <string>

#include "approvals/service.h"
#include "base/denial.h"
#include "resolve/inputs.h"

namespace odh::runs {

struct Answer {
  bool allowed = false;
  Denial reason;  ///< Its remedy is empty if allowed.
};

/// What a run would make of one action. `kind` is "read", "write", "host" or "exec".
Answer why(approvals::Service& approvals, const resolve::Inputs& inputs, const std::string& kind,
           const std::string& target, const std::string& cwd);

}  // namespace odh::runs
