#pragma once

#include <string>

#include "features/tree.h"

namespace odh::features {

/// The files at `path`, which must really lie in the .devcontainer of `folder`, a real path. That
/// may be a link within `root`. Throws Error.
Tree read_local(const std::string& path, const std::string& folder, const std::string& root);

}  // namespace odh::features
