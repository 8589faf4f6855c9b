#pragma once

#include <unistd.h>

#include <climits>
#include <string>

#include "base/error.h"

namespace odh {

/// A folder for this user's short-lived files, with a slash at its end. It is not TMPDIR or /tmp,
/// which a sandbox is likelier to share.
inline std::string user_cache_folder() {
  char folder[PATH_MAX] = {};
  if (::confstr(_CS_DARWIN_USER_CACHE_DIR, folder, sizeof folder) == 0)
    throw_errno("cannot find this user's folder for caches");
  return folder;
}

}  // namespace odh
