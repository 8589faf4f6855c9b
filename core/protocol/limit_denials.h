#pragma once

#include "protocol/guard_spec.h"

namespace odh::protocol {

/// What to tell of a run that passed one of sandbox.limits.
Denial limit_denial(const char* what, const std::string& key, const std::string& value);

Denial wall_limit(const Limits& limits);

}  // namespace odh::protocol
