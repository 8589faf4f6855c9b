#pragma once

#include "base/json.h"
#include "base/text.h"

namespace odh::environments {

/// What a container gets of the user's OpenCode config: the choice of models, providers, agents and
/// permissions, less all that could be a login and all that names a file of the host's.
struct SharedConfig {
  /// Merges a file's content over those before it.
  void add(const Json& document);

  Json settings = Json::Object{};
  Strings withheld;  ///< Within those sections, as dotted keys.
};

}  // namespace odh::environments
