#include "policy/git_layout.h"

#include <cerrno>

#include "base/files.h"
#include "base/path.h"
#include "base/spelling.h"
#include "policy/git_marks.h"

namespace odh::policy {
namespace {

/// A path that is too long, or behind a folder that cannot be searched right now, might be a file.
FileType likely_type(const std::string& path) {
  const FileType type = file_type(path);
  const bool unknown = type == FileType::missing && (errno == EACCES || errno == ENAMETOOLONG);
  return unknown ? FileType::file : type;
}

}  // namespace

bool marks_git_dir(std::string_view name) {
  return name == "HEAD" || name == "objects" || name == "commondir";
}

bool holds_scripts(std::string_view name) {
  return name == "rebase-merge" || name == "sequencer";
}

bool is_git_dir(const std::string& folder, std::string_view added) {
  return has_git_marks(name_of(folder), [&](std::string_view name) {
    return name == added || likely_type(join_path(folder, name)) != FileType::missing;
  });
}

GitRole git_role(const std::string& path, bool is_folder) {
  const std::string_view name = name_of(path);
  for (auto at = path.find("/hooks/"); at != std::string::npos; at = path.find("/hooks/", at + 1)) {
    if (!is_git_dir(path.substr(0, at))) continue;
    const bool sample = name.ends_with(".sample") && parent_of(path).size() == at + 6;
    return sample ? GitRole::none : GitRole::hook;
  }
  if (name == ".git") return is_folder ? GitRole::none : GitRole::pointer;
  std::string_view folder = parent_of(path);
  GitRole role = GitRole::none;
  if (name == "hooks" || holds_scripts(name)) role = GitRole::plain_folder;
  if (name == "config" || name == "config.worktree") role = GitRole::config;
  if (name == "commondir") role = GitRole::commondir;
  if (name == "gitdir") role = GitRole::pointer;
  if ((name == "git-rebase-todo" || name == "strategy" || name == "opts") &&
      holds_scripts(name_of(folder))) {
    role = GitRole::script;
    folder = parent_of(folder);
  }
  if (role == GitRole::none) return role;
  return is_worktree_entry(folder) || is_git_dir(std::string(folder), name) ? role : GitRole::none;
}

bool is_worktree_entry(std::string_view folder) {
  folder = parent_of(folder);
  return name_of(folder) == "worktrees" && is_git_dir(std::string(parent_of(folder)));
}

bool inside_git_dir(std::string_view path, std::string_view workspace) {
  while (!is_root(path) && path != workspace) {
    path = parent_of(path);
    if (is_git_dir(std::string(path))) return true;
  }
  return false;
}

GitRole hooks_path_role(const std::string& path, const HooksPath& hooks) {
  const std::string start = "/" + hooks.folder.substr(0, hooks.folder.find('/'));
  for (auto at = path.find(start); at != std::string::npos; at = path.find(start, at + 1)) {
    const std::string_view rest = std::string_view(path).substr(at + 1);
    const bool is_hook = is_within(rest, hooks.folder);
    if (!is_hook && !is_within(hooks.folder, rest)) continue;
    if (hooks.applies_to(likely_type(path.substr(0, at) + "/.git"))) {
      return is_hook && rest != hooks.folder ? GitRole::hook : GitRole::plain_folder;
    }
  }
  return GitRole::none;
}

std::string as_git_spells(const std::string& path, const FileRules& rules) {
  Strings known = {".git",      "hooks",           "config",    "config.worktree",
                   "commondir", "gitdir",          "worktrees", "rebase-merge",
                   "sequencer", "git-rebase-todo", "strategy",  "opts"};
  for (const HooksPath& hooks : rules.hooks_paths) {
    for (const std::string_view name : split(hooks.folder, '/')) known.emplace_back(name);
  }
  const std::string plain = plain_spelling(path, rules.system);
  std::string out(root_of(plain, rules.system));
  for (const std::string_view name : split(std::string_view(plain).substr(out.size()), '/')) {
    const std::string key = folded(name, rules.system);
    std::string next = join_path(out, name);
    for (const std::string& usual : known) {
      if (usual == name || folded(usual, rules.system) != key) continue;
      const std::string other = join_path(out, usual);
      if (file_type(next) == FileType::missing || file_type(other) != FileType::missing)
        next = other;
    }
    out = std::move(next);
  }
  return out;
}

const Reason& git_runs_it() {
  static const Reason reason{
      "protected, because it decides what git runs on the host (default)",
      "Change it outside the sandbox, or add \"!{}\" to sandbox.deny_write in odh's config."};
  return reason;
}

}  // namespace odh::policy
