#pragma once

#include <string>
#include <vector>

#include "checkouts/checkout.h"

// Read from git's files, which may be hostile. No program runs.
namespace odh::checkouts {

/// The project's own folder, if it exists, and its counterpart in each linked worktree.
std::vector<Checkout> checkouts_of(const std::string& project, const Environment& env);

/// "" for a detached HEAD, and where there is no repository.
std::string branch_of(const Checkout& checkout, const Environment& env);

}  // namespace odh::checkouts
