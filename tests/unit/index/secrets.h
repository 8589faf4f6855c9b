#pragma once

#include "index/tree_index.h"

namespace odh::index {

inline Filter secrets() {
  return {[](std::span<const std::string_view> names, FileType) {
    return Choice{names.back().ends_with(".secret")};
  }};
}

inline Strings paths_in(TreeIndex& index) {
  Strings paths;
  const Snapshot all = index.current();
  for (const Found& found : *all) paths.push_back(found.path);
  return paths;
}

}  // namespace odh::index
