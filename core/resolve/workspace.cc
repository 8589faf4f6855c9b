#include "resolve/workspace.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/path.h"
#include "resolve/defaults.h"

namespace odh::resolve {
namespace {

/// A repository of dotfiles, or one that a command left in the temp folder, is no project of
/// everything below it.
bool is_too_wide(const std::string& folder, const Environment& env) {
  const auto is_here = [&](const std::string& path) { return resolve_path(path).real == folder; };
  return contains(defaults().temp, folder) ||
         std::ranges::any_of(chosen_temp_folders(env), is_here) || is_here(env.home());
}

}  // namespace

std::string find_workspace(const std::string& flag, const std::string& cwd,
                           const Environment& env) {
  if (!flag.empty()) {
    ResolvedPath named = resolve_path(anchored(flag, cwd));
    if (named.type == FileType::folder) return std::move(named.real);
    throw Error("the workspace " + printable(flag) + " is not a folder. Check --workspace.");
  }
  // Windows keeps the current folder as it was typed.
  std::string real = kSystem == System::gnu_linux ? cwd : resolve_path(cwd).real;
  for (std::string folder = real; !is_root(folder); folder = parent_of(folder)) {
    if (file_type(folder + "/.git") != FileType::missing && !is_too_wide(folder, env))
      return folder;
  }
  return real;
}

Strings enclosing_projects(const std::string& workspace, const Environment& env) {
  Strings found;
  for (std::string folder(parent_of(workspace)); !is_root(folder); folder = parent_of(folder)) {
    if ((file_type(folder + "/.git") != FileType::missing ||
         file_type(folder + "/.odh.json") != FileType::missing) &&
        !is_too_wide(folder, env)) {
      found.insert(found.begin(), folder);
    }
  }
  return found;
}

}  // namespace odh::resolve
