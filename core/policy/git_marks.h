#pragma once

#include <string_view>

namespace odh::policy {

/// Whether git could take a folder of this name for a repository. `has` tells what it holds.
bool has_git_marks(std::string_view name, const auto& has) {
  return name == ".git" || (has("HEAD") && (has("objects") || has("commondir")));
}

}  // namespace odh::policy
