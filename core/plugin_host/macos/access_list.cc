#include "plugin_host/posix/access_list.h"

#include <sys/acl.h>

#include <memory>

namespace odh::plugin_host {

// Any entry that allows a change counts, whomever it names. The system's own entries only deny.
bool list_lets_others_write(const std::string& path, const struct stat& /*info*/) {
  constexpr acl_permset_mask_t kChanges = ACL_WRITE_DATA | ACL_APPEND_DATA | ACL_DELETE |
                                          ACL_DELETE_CHILD | ACL_WRITE_SECURITY | ACL_CHANGE_OWNER;
  const std::unique_ptr<_acl, decltype(&::acl_free)> list(
      ::acl_get_link_np(path.c_str(), ACL_TYPE_EXTENDED), ::acl_free);
  acl_entry_t entry = nullptr;
  for (int which = ACL_FIRST_ENTRY; list && ::acl_get_entry(list.get(), which, &entry) == 0;
       which = ACL_NEXT_ENTRY) {
    acl_tag_t tag = ACL_EXTENDED_ALLOW;
    acl_permset_mask_t rights = kChanges;
    ::acl_get_tag_type(entry, &tag);
    ::acl_get_permset_mask_np(entry, &rights);
    if (tag == ACL_EXTENDED_ALLOW && (rights & kChanges) != 0) return true;
  }
  return false;
}

// Homebrew's folders are writable by admin.
bool is_administrators(gid_t group) {
  constexpr gid_t kWheel = 0, kAdmin = 80;
  return group == kWheel || group == kAdmin;
}

}  // namespace odh::plugin_host
