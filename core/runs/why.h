#pragma once

#include <string>

#include "approvals/service.h"
#include "base/denial.h"
#include "resolve/resolver.h"

namespace odh::runs {

struct Answer {
  bool allowed = false;
  Denial reason;  ///< Its remedy is empty if allowed.
};

/// What `files` makes of one action on an absolute path, which may be hostile and spelled in any
/// way. `kind` is "write", or else it is about reading.
Answer why_file(const resolve::FilePolicy& files, const std::string& kind, const std::string& path);

/// What a run would make of one action. `kind` is "read", "write", "host" or "exec".
Answer why(approvals::Service& approvals, const resolve::Inputs& inputs, const std::string& kind,
           const std::string& target, const std::string& cwd);

}  // namespace odh::runs
