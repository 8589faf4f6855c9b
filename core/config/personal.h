#pragma once

#include <string>

#include "config/config.h"

namespace odh::config {

/// The user's additions for the project at this real path: the global ones, and then its own.
Personal personal_for(const Config& config, const std::string& project);

}  // namespace odh::config
