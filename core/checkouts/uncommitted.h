#pragma once

#include <string>

#include "checkouts/workbench.h"

namespace odh::checkouts {

/// Makes the bench's index the checkout's, with all of its changes staged. Returns the tree.
std::string stage_everything(Workbench& bench, const Environment& env);

/// Whether the checkout differs from `commit`, or has untracked files. It stores no object.
bool has_uncommitted_work(Workbench& bench, const std::string& commit);

}  // namespace odh::checkouts
