#pragma once

#include <string>
#include <vector>

#include "checkouts/checkout.h"

// Read from git's files, which may be hostile. No program runs.
namespace odh::checkouts {

/// What a repository says of one of its linked worktrees. `path` lies in a real folder, and may be
/// missing or a link.
struct WorktreeEntry {
  std::string git_dir, path;
};
std::vector<WorktreeEntry> linked_to(const std::string& common_dir);

/// The project's own folder, if it exists, and its counterpart in each linked worktree.
std::vector<Checkout> checkouts_of(const std::string& project, const Environment& env);

/// "" for a detached HEAD, and where there is no repository.
std::string branch_of(const Checkout& checkout, const Environment& env);
/// The same, as it is written: it may be unsafe for a terminal.
std::string branch_in(const std::string& git_dir);

}  // namespace odh::checkouts
