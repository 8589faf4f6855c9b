#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/git_config.h"

namespace odh::policy {

/// Whether a setting in `git_dir` is known to make git run nothing.
bool is_harmless(const GitSetting& setting, std::string_view git_dir);

/// Compares two versions of a file in the role `script`. Returns a new line that runs a program.
std::optional<std::string> unsafe_script_change(std::string_view name, std::string_view before,
                                                std::string_view after);

/// Compares two versions of the config in `git_dir`. Returns the key of a setting that was added,
/// changed or removed and is not known to be harmless, or nothing if the change is safe.
std::optional<std::string> unsafe_git_change(std::string_view before, std::string_view after,
                                             std::string_view git_dir);

}  // namespace odh::policy
