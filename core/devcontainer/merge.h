#pragma once

#include "base/json.h"

namespace odh::devcontainer {

/// The specification's merged configuration. `weaker` holds the entries of the image's label and
/// then the features' settings. Types must have been checked.
Json merge(const Json::Array& weaker, const Json& config);

}  // namespace odh::devcontainer
