#pragma once

#include <string>
#include <vector>

#include "base/environment.h"

namespace odh::environments {

/// One of the host's OpenCode programs that needs no other file of the host's.
struct HostBuild {
  std::string path;
  std::string loader;  ///< "" if it is static.
};

struct HostBuilds {
  std::vector<HostBuild> builds;  ///< One for each loader.
  std::string none_because;
};

/// Those of `configured`, or if that is "", of the first OpenCode on PATH that lies in none of the
/// `checkouts`. An npm package stands for its builds. It runs nothing.
HostBuilds find_builds(const std::string& configured, const Environment& env,
                       const Strings& checkouts);

}  // namespace odh::environments
