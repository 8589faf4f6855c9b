#pragma once

#include <string>

#include "checkouts/workbench.h"

namespace odh::checkouts {

/// Makes the bench's index the checkout's, with all of its changes staged. Returns the tree.
std::string stage_everything(Workbench& bench, const Environment& env);

/// Throws Error if `tree` changes a file that the user's git would put through a filter, as for Git
/// LFS or encryption. `parent` may be "".
void refuse_filtered(Workbench& bench, const Environment& env, const std::string& parent,
                     const std::string& tree);

/// Whether the checkout differs from `commit`, or has untracked files. It stores no object.
bool has_uncommitted_work(Workbench& bench, const std::string& commit);

}  // namespace odh::checkouts
