#pragma once

#include <optional>

#include "config/project.h"

namespace odh::cli {

/// Every effective value and its source, with secrets masked.
Json config_report(const config::Config& config, const std::optional<config::ProjectFile>& project);

}  // namespace odh::cli
