#include "resolve/workspace.h"

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

/// A repository of dotfiles, or one that a command left in the temp folder, is no project of
/// everything below it.
bool is_too_wide(const std::string& folder, const Environment& env) {
  return contains(defaults().temp, folder) || folder == env.get("TMPDIR") ||
         folder == resolve_path(env.get("HOME")).real;
}

}  // namespace

std::string find_workspace(const std::string& flag, const std::string& cwd,
                           const Environment& env) {
  if (!flag.empty()) {
    ResolvedPath named = resolve_path(flag.starts_with('/') ? flag : join_path(cwd, flag));
    if (named.type == FileType::folder) return std::move(named.real);
    throw Error("the workspace " + printable(flag) + " is not a folder. Check --workspace.");
  }
  for (std::string folder = cwd; folder != "/"; folder = parent_of(folder)) {
    if (file_type(folder + "/.git") != FileType::missing && !is_too_wide(folder, env))
      return folder;
  }
  return cwd;
}

Strings enclosing_projects(const std::string& workspace, const Environment& env) {
  Strings found;
  for (std::string folder(parent_of(workspace)); folder != "/"; folder = parent_of(folder)) {
    if ((file_type(folder + "/.git") != FileType::missing ||
         file_type(folder + "/.odh.json") != FileType::missing) &&
        !is_too_wide(folder, env)) {
      found.insert(found.begin(), folder);
    }
  }
  return found;
}

}  // namespace odh::resolve
