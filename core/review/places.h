#pragma once

#include <string>
#include <vector>

#include "base/environment.h"
#include "base/files.h"
#include "config/config.h"

// The places of the host that give whoever has them everything else.
namespace odh::review {

struct OwnPlace {
  std::string what;  ///< Such as "odh's state".
  ResolvedPath path;
  bool is_secret;  ///< Otherwise only writing it does harm.
};
std::vector<OwnPlace> own_places(const Environment& env, const config::Config& config);

/// The real path of every socket on which a container engine may listen, now or later.
Strings engine_sockets(const Environment& env);

}  // namespace odh::review
