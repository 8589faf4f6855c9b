#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace odh::policy {

/// Compares two versions of the config in `git_dir`. Returns the key of a setting that was added,
/// changed or removed and is not known to be harmless, or nothing if the change is safe.
std::optional<std::string> unsafe_git_change(std::string_view before, std::string_view after,
                                             std::string_view git_dir);

}  // namespace odh::policy
