#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text.h"

// Globs in srt's settings that start at an absolute path.
namespace odh::config {

inline constexpr std::string_view kGlobCharacters = "*?[";

struct GlobMatches {
  Strings paths;     ///< Names after the last wildcard need not exist.
  Strings searched;  ///< The folders in which a new name could match a wildcard.

  bool operator==(const GlobMatches&) const = default;
};
using Expansions = std::map<std::string, GlobMatches>;  ///< By glob.

/// What `glob` matches now. It is repeated for every command, so it throws Error if that means
/// looking at more than 2,000 names.
GlobMatches expand_glob(const std::string& glob);

}  // namespace odh::config
