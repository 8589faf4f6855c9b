#pragma once

#include <optional>
#include <string>

#include "config/host_pattern.h"

// What two entries of an allow list both allow, as one entry.
namespace odh::approvals {

std::optional<config::HostPattern> overlap(const config::HostPattern& a,
                                           const config::HostPattern& b);

/// For the names of variables, which may end in *.
std::optional<std::string> overlap(const std::string& a, const std::string& b);

}  // namespace odh::approvals
