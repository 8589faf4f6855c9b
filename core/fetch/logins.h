#pragma once

#include <string>

#include "base/environment.h"

namespace odh::fetch {

/// Both are empty if there is none.
struct Login {
  std::string basic;  ///< "user:password" in base64.
  std::string refresh_token;
};

/// What `docker login` or `podman login` left for a registry, in a file or a credential helper.
Login login_for(const std::string& registry, const Environment& env);

}  // namespace odh::fetch
