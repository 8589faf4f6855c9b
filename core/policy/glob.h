#pragma once

#include <string_view>

namespace odh::policy {

/// Whether one name matches a pattern of *, ?, [sets] and \escapes, byte by byte as in git.
/// The time is at most the product of their lengths.
bool glob_matches(std::string_view pattern, std::string_view name);

}  // namespace odh::policy
