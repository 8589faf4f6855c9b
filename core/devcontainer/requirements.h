#pragma once

#include "base/json.h"

namespace odh::devcontainer {

/// The largest of each of several hostRequirements, with sizes in bytes. Null if they ask nothing.
Json merge_requirements(const Json::Array& all);

}  // namespace odh::devcontainer
