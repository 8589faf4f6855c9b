#pragma once

#include "worktrees/repository.h"

namespace odh::worktrees {

/// What a removal takes. Any part may be gone already.
struct Target {
  std::string path;
  std::optional<Linked> worktree;
  std::optional<Slot> slot;
  std::string own_branch;  ///< The one that odh made for it, or "".
  Strings kept;            ///< The prefixes of the refs under which its environments' work is kept.

  bool keeps(const std::string& ref) const;
};

/// These list work that would be lost, in words that are safe for a terminal.
Strings uncommitted_in(const Repository& repository, const Target& target);
Strings unmerged_in(const Repository& repository, const Target& target);

}  // namespace odh::worktrees
