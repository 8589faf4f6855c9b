#pragma once

#include <vector>

#include "config/keys.h"

namespace odh::config {

/// The keys of `environments` that a `project.<name>` has too.
const std::vector<Key>& personal_keys();

const Key& project_path_key();

}  // namespace odh::config
