#pragma once

#include <sys/stat.h>

#include <string>

namespace odh::plugin_host {

/// Whether an access list may let someone write whom the mode's own bits do not.
bool list_lets_others_write(const std::string& path, const struct stat& info);

/// Whether every member of the group can become root anyway.
bool is_administrators(gid_t group);

}  // namespace odh::plugin_host
