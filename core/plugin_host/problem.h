#pragma once

#include <string>

#include "base/error.h"

namespace odh::plugin_host {

/// Why a plugin cannot be used, and what to do about it.
class Problem : public Error {
 public:
  Problem(const std::string& reason, const std::string& fix)
      : Error(fix.empty() ? reason : reason + ". " + fix), reason(reason), fix(fix) {}

  std::string reason, fix;
};

}  // namespace odh::plugin_host
