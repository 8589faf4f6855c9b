#pragma once

#include "review/findings.h"

namespace odh::review {

inline constexpr std::size_t kLargestFile = 256 << 20;

/// Adds each editable file that a host command names, and those that these name in turn. It would
/// rather add one too many.
void add_scripts(Findings& findings, const Findings::Command& command);

}  // namespace odh::review
