#include "plugin_host/trust.h"

#include "base/files.h"
#include "base/path.h"
#include "plugin_host/permissions.h"

namespace odh::plugin_host {
namespace {

/// Whoever can change a folder that holds the install can already replace odh, so those are exempt.
void check_folders_above(const std::string& path, bool is_plugin, const Install& install) {
  for (std::string folder(parent_of(path)); !is_root(folder); folder = parent_of(folder)) {
    const bool holds_plugin = is_plugin && folder == parent_of(path);
    if (!holds_plugin && is_within(install.prefix, folder)) return;
    check_permissions(folder, holds_plugin ? Role::plugin_folder : Role::outer_folder, install);
  }
}

}  // namespace

Fd open_trusted(const std::string& path, const Install& install) {
  const ResolvedPath resolved = resolve_path(path);
  for (const std::string& link : resolved.links) {
    check_permissions(link, Role::link, install);
    check_folders_above(link, false, install);
  }
  check_folders_above(resolved.real, true, install);
  return open_checked(resolved.real, install);
}

}  // namespace odh::plugin_host
