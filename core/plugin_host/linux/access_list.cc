#include "plugin_host/posix/access_list.h"

#include <sys/xattr.h>

namespace odh::plugin_host {

// With a list, the group's bits stand for everyone that it names.
bool list_lets_others_write(const std::string& path, const struct stat& info) {
  return (info.st_mode & S_IWGRP) != 0 &&
         ::getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0;
}

bool is_administrators(gid_t /*group*/) {
  return false;
}

}  // namespace odh::plugin_host
