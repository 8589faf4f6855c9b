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

/// As the policy's tests of the same kind, for where "yes" permits something: in doubt these throw.
bool is_repository(const std::string& folder, std::string_view added = {});
bool is_worktree_entry(std::string_view folder);

/// Puts a fresh file with this content at `name`, atomically.
void install_copy(int folder, const std::string& name, std::string_view content, mode_t mode);

/// A regular file's content. Anything else, or too much of it, fails the call.
std::string content_of(int folder, const std::string& name);

/// The part of a change to the config or the script at `path` that is not harmless, if any.
std::optional<std::string> unsafe_change(std::string_view path, std::string_view before,
                                         std::string_view after);

/// Installs new content for a config or a script, if the change is harmless. Otherwise returns the
/// part that is not.
std::optional<std::string> install_vetted(const Place& to, std::string_view content, mode_t mode);

/// Checks an open folder that is about to become a repository at `path`. Returns the name in it
/// that could make git run a program, if any.
std::optional<std::string> vet_git_dir(int folder, const std::string& path);

}  // namespace odh::guard
