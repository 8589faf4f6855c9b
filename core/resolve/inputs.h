#pragma once

#include <string>

#include "base/environment.h"
#include "base/locations.h"
#include "config/config.h"

namespace odh::resolve {

/// What a run's policy is made from.
struct Inputs {
  const config::Config& config;
  const config::Sandbox& settings;  ///< The config's, merged with the project's own.
  const Environment& env;           ///< The caller's.
  Locations locations;
  std::string workspace;  ///< Real.
  Environment declared;   ///< Variables for the command alone. No rule depends on them.
};

}  // namespace odh::resolve
