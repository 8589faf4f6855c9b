#pragma once

#include <string>

#include "checkouts/folder.h"
#include "policy/git_config.h"
#include "resolve/repository.h"

namespace odh::checkouts {

/// In git's syntax, those of `settings` that run nothing and that work without the user's keys.
/// Addresses lose their credentials.
std::string shared_settings(const policy::GitSettings& settings);

/// Writes the system's config for containers, "system", and what it includes: the user's own
/// settings as they apply to `git_dir`, and the user's ignore file.
void write_user_settings(const Folder& folder, const std::string& inner_folder,
                         const std::string& checkout, const std::string& git_dir,
                         const Environment& env);

}  // namespace odh::checkouts
