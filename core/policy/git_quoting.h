#pragma once

#include <string>
#include <string_view>

namespace odh::policy {

/// A value, or a subsection's name, in git's config.
std::string git_quoted(std::string_view text);

/// What follows the first "/" of an ignore pattern for this path. A line break cannot be written,
/// so any character matches in its place.
std::string literal_pattern(std::string_view path);

}  // namespace odh::policy
