#pragma once

#include <string>

#include "checkouts/checkout.h"

// The uncommitted work of a checkout on this machine. Nothing runs that the repository chose, and
// no file is read through a link. `store` is as for PrivateGit. These throw Error.
namespace odh::checkouts {

/// A commit on top of HEAD with every change and every untracked file that is not ignored; HEAD
/// itself if there is none. The same work gives the same id. No ref or index changes.
std::string snapshot(const Checkout& checkout, const std::string& store, const Environment& env);

/// Commits the same work as the user, which leaves a clean status. Returns the new HEAD.
std::string commit_snapshot(const Checkout& checkout, const std::string& store,
                            const Environment& env, const std::string& message);

}  // namespace odh::checkouts
