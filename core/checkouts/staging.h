#pragma once

#include <string>

#include "checkouts/folder.h"

namespace odh::checkouts {

struct Staging {
  std::string digest;  ///< Of paths, modes and content, not of what git knows of the files.
  Strings submodules;  ///< Hostile paths.
};

/// What the index of a git directory holds.
Staging staging_of(const Folder& git_dir, std::size_t id_size);

}  // namespace odh::checkouts
