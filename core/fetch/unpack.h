#pragma once

#include <string>

#include "features/tree.h"

namespace odh::fetch {

/// Of a tar archive, which may be gzipped. Touches no file. Throws Error.
features::Tree unpack(const std::string& bytes);

}  // namespace odh::fetch
