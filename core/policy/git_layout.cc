#include "policy/git_layout.h"

#include <unistd.h>

#include <cerrno>

#include "base/files.h"
#include "base/path.h"

namespace odh::policy {

bool marks_git_dir(std::string_view name) {
  return name == "HEAD" || name == "objects" || name == "commondir";
}

bool is_git_dir(const std::string& folder, std::string_view added) {
  const auto has = [&](std::string_view name) {
    // A folder that cannot be searched right now might hold anything.
    return name == added || file_type(join_path(folder, name)) != FileType::missing ||
           errno == EACCES;
  };
  return name_of(folder) == ".git" || (has("HEAD") && (has("objects") || has("commondir")));
}

GitRole git_role(const std::string& path, bool is_folder) {
  const std::string_view name = name_of(path);
  for (auto at = path.find("/hooks/"); at != std::string::npos; at = path.find("/hooks/", at + 1)) {
    if (!is_git_dir(path.substr(0, at))) continue;
    const bool sample = name.ends_with(".sample") && parent_of(path).size() == at + 6;
    return sample ? GitRole::none : GitRole::hook;
  }
  if (name == ".git") return is_folder ? GitRole::none : GitRole::pointer;
  GitRole role = GitRole::none;
  if (name == "hooks") role = GitRole::hooks_folder;
  if (name == "config" || name == "config.worktree") role = GitRole::config;
  if (name == "commondir") role = GitRole::commondir;
  if (name == "gitdir") role = GitRole::pointer;
  if (role == GitRole::none) return role;
  const std::string folder(parent_of(path));
  const bool worktree_entry = parent_of(folder).ends_with("/.git/worktrees");
  return worktree_entry || is_git_dir(folder, name) ? role : GitRole::none;
}

bool inside_dot_git(std::string_view path) {
  return path.find("/.git/") != std::string_view::npos;
}

const Reason& git_runs_it() {
  static const Reason reason{
      "protected, because it decides what git runs on the host (default)",
      "Change it outside the sandbox, or add \"!{}\" to sandbox.deny_write in odh's config."};
  return reason;
}

}  // namespace odh::policy
