#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "features/feature.h"

namespace odh::features {

/// The digest for each feature, by its reference as written.
using Pins = std::map<std::string, std::string>;

std::string lockfile_beside(const std::string& config_file);

/// An empty file pins nothing. Throws UsageError that names `origin` and the line.
Pins parse_lockfile(std::string_view text, const std::string& origin);

Json lockfile_for(const std::vector<Feature>& features);

/// Replaces the file at a real path, if it is still a regular file that holds `before`, and `now`
/// differs. Follows no link.
void update_lockfile(const std::string& path, const std::string& before, const Json& now);

}  // namespace odh::features
