#pragma once

#include <string>

#include "base/text.h"

namespace odh::inside {

/// A digest that changes with the refs, HEAD or operation in progress of any of `git_dirs`. It is
/// returned once it differs from `known`, or after `timeout_ms`.
std::string await_refs(const Strings& git_dirs, const std::string& known, int timeout_ms);

}  // namespace odh::inside
