#pragma once

#include <string>
#include <vector>

#include "base/environment.h"

namespace odh::checkouts {

/// The files of a checkout that the host might execute.
struct Inventory {
  struct Item {
    std::string path, group;  ///< From the root. `group` is the file or folder whose name counts.
    std::string digest;
    std::string stamp;  ///< While it is the same, and not "", so is the digest.

    void fields(auto& visit) { visit(path, group, digest, stamp); }
  };
  std::string root;
  std::vector<Item> items;  ///< By path.
  bool is_whole = true;     ///< False if the tree is beyond the limits.

  void fields(auto& visit) { visit(root, items, is_whole); }
  const Item* find(const std::string& path) const;
};

/// Reads nothing through a link, and only those files that differ from `known`, if there is one.
Inventory take_inventory(const std::string& root, const Environment& env, const Inventory* known);

}  // namespace odh::checkouts
