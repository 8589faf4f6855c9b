#pragma once

#include <string>

#include "environments/site.h"

namespace odh::environments {

struct StartOptions {
  bool rebuild = false;
  bool fresh = false;  ///< Without the engine's build cache.
  std::optional<std::string> config_name;
  bool just_approved = false;  ///< The user has been told that this may replace the container.
  bool no_agent = false;       ///< With `just_approved`, it is as for the start that waited.
  /// A node's name, "local", or "auto" for the least loaded. It is remembered. One that has a
  /// container cannot move.
  std::optional<std::string> node;
};

/// Has the environment running, with its lifecycle commands done. One that is running already is
/// not reviewed, unless it is rebuilt. Throws Blocked.
void start(Site& site, const StartOptions& options);

}  // namespace odh::environments
