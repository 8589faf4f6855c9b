#pragma once

#include "index/tree_index.h"

namespace odh::index {

/// What the filter keeps of the tree as it is now, sorted. Follows no link or junction.
std::vector<Found> scan_tree(const std::string& root, const Filter& filter);

}  // namespace odh::index
