#include "resolve/workspace.h"

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {

std::string find_workspace(const std::string& flag, const std::string& cwd,
                           const Environment& env) {
  if (!flag.empty()) {
    ResolvedPath named = resolve_path(flag.starts_with('/') ? flag : join_path(cwd, flag));
    if (named.type == FileType::folder) return std::move(named.real);
    throw Error("the workspace " + printable(flag) + " is not a folder. Check --workspace.");
  }
  for (std::string folder = cwd; folder != "/"; folder = parent_of(folder)) {
    if (file_type(folder + "/.git") == FileType::missing) continue;
    // A repository of dotfiles, or one that a command left in the temp folder, must not widen the
    // workspace of everything below it.
    const bool too_wide = contains(defaults().temp, folder) || folder == env.get("TMPDIR") ||
                          folder == resolve_path(env.get("HOME")).real;
    if (!too_wide) return folder;
  }
  return cwd;
}

}  // namespace odh::resolve
