#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guard/lookup.h"

// Vets the files that steer git. A file that passes is replaced by the guard's own copy, because
// the command may still hold the original open, or have another name for it.
namespace odh::guard {

/// The only content that a new "commondir" can have.
inline constexpr std::string_view kCommondir = "../..\n";

/// Whether `folder` is where git keeps a linked worktree's own files.
bool is_worktree_entry(std::string_view folder);

/// Puts a fresh file with this content at `name`, atomically.
void install_copy(int folder, const std::string& name, std::string_view content, mode_t mode);

/// Does what renaming `from` over the config at `to` would, if the change is harmless. Otherwise
/// returns the setting that is not.
std::optional<std::string> install_config(const Place& from, const Place& to);

/// Checks an open folder that is about to become a repository at `path`. Returns the name in it
/// that could make git run a program, if any.
std::optional<std::string> vet_git_dir(int folder, const std::string& path);

}  // namespace odh::guard
