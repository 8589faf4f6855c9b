#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/windows/handles.h"

namespace odh {

/// Who has a say over a file, besides this user and those who could take any file anyway.
/// Each is named by a security identifier as text.
struct Outsiders {
  struct Grant {
    std::string holder;
    ACCESS_MASK rights;
    bool only_inherited;  ///< It is for what a folder holds, and not for the folder.
  };

  std::string owner;  ///< Empty unless an outsider.
  std::vector<Grant> grants;
};

/// `file` must be open with READ_CONTROL. Nothing if there is no telling.
std::optional<Outsiders> outsiders_of(HANDLE file);

}  // namespace odh
