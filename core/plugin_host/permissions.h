#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"
#include "base/locations.h"

// Who can change one file or folder, by each system's own rules. Both calls throw Problem unless
// that is only this user, the system's administrators and the owner of the install.
namespace odh::plugin_host {

enum class Role : std::uint8_t {
  link,
  plugin_folder,  ///< Others may not even add to it.
  outer_folder,   ///< Others may add to it, but not rename or remove what is there.
};

void check_permissions(const std::string& path, Role role, const Install& install);

/// Opens a regular file by its real path, and checks the file that was opened.
Fd open_checked(const std::string& path, const Install& install);

}  // namespace odh::plugin_host
