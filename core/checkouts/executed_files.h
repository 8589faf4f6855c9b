#pragma once

#include <string>

#include "checkouts/private_git.h"

// Files of a checkout that the host might execute, and that an environment can edit. `store` is as
// for PrivateGit.
namespace odh::checkouts {

/// Takes them as they are now for the user's own. `only_first` does nothing if it was done before.
void accept_executed_files(const Checkout& checkout, const std::string& store,
                           const Environment& env, bool only_first);

/// Those that were added, changed or removed since.
Notices changed_executed_files(const std::string& store, const Environment& env);

}  // namespace odh::checkouts
