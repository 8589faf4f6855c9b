#pragma once

#include "worktrees/repository.h"

namespace odh::worktrees {

/// Undoes an `add` that has failed. The caller holds the slot's turn.
void take_back(const Repository& repository, const Slot& slot);

}  // namespace odh::worktrees
