#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"

namespace odh::config {

/// A workspace's .odh.json. It says what the project asks for; nothing in it is approved yet.
struct ProjectFile {
  std::string file;
  std::string text;               ///< The bytes that were read.
  Sandbox sandbox;                ///< A key that the file does not set has its built-in default.
  std::vector<Setting> settings;  ///< Only the keys that the file sets, with secrets masked.

  /// `key` is a whole name, such as "sandbox.domains" or "sandbox.limits.processes".
  bool sets(std::string_view key) const;
};

/// Reads .odh.json in `workspace`, with "~" standing for `home`. Costs one failed open if there is
/// none. Throws UsageError.
std::optional<ProjectFile> load_project(const std::string& workspace, const std::string& home);

}  // namespace odh::config
