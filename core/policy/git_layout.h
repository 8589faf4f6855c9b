#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "policy/file_rules.h"

// Which files make git run a program. They are recognised by where they lie, in any folder that
// git would accept as a repository, so that a new or a bare one is covered like the workspace's.
namespace odh::policy {

enum class GitRole : std::uint8_t {
  none,
  config,
  plain_folder,  ///< Holds guarded files, so it may be made empty but not moved or linked.
  hook,
  script,     ///< What a paused rebase or cherry-pick will do when it goes on.
  commondir,  ///< Makes git take the config and hooks from another folder.
  pointer,    ///< A ".git" that is not a folder, or a worktree's "gitdir".
};

/// Whether git could take `folder` for a repository once `added`, a name, is in it too.
bool is_git_dir(const std::string& folder, std::string_view added = {});

/// Whether a new entry of this name can turn its folder into a repository.
bool marks_git_dir(std::string_view name);

/// Whether a repository's folder of this name holds files in the role `script`.
bool holds_scripts(std::string_view name);

/// Looks at the file system only for the few names that can have a role.
GitRole git_role(const std::string& path, bool is_folder);

/// Whether `folder` is where git keeps a linked worktree's own files.
bool is_worktree_entry(std::string_view folder);

/// Whether `path` lies in a repository's own folder. A workspace may itself lie in a bare
/// repository, which does not count.
bool inside_git_dir(std::string_view path, std::string_view workspace);

/// The role that a relative core.hooksPath gives `path`, in whichever checkout it lies.
GitRole hooks_path_role(const std::string& path, const HooksPath& hooks);

/// `path`, with each name that matters to git in the letter case that git asks for, unless the disk
/// shows that the two are different files.
std::string as_git_spells(const std::string& path, const FileRules& rules);

const Reason& git_runs_it();

}  // namespace odh::policy
