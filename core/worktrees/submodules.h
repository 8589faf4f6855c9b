#pragma once

#include <set>
#include <string>

#include "worktrees/git.h"

namespace odh::worktrees {

/// A checkout that is being filled in `now`, and will lie at `path`.
struct Filling {
  std::string git_dir, common_dir, now, path;
  std::string source;  ///< Its counterpart in the main checkout.
  int held = -1;
};

/// Checks out HEAD, and at any depth the submodules that `source` has set up. Each of those gets a
/// clone of its own in `git_dir`, taken from `source`'s.
void fill(const environments::Context& context, const Filling& checkout);

/// The git directories at any depth of a "modules" folder.
Strings clones_in(const std::string& modules);

/// Whether the clone at `git_dir` has commits that neither a remote nor the one at `source` has.
bool has_own_commits(const environments::Context& context, const std::string& git_dir,
                     const std::string& source);

/// What the index holds.
struct Index {
  std::map<std::string, std::string> submodules;  ///< Their commits, by path.
  Strings unwatched;  ///< Files that git is told to take as unchanged, or that are left out.
  std::set<std::string, std::less<>> folders;  ///< Those with more than the likes of a .gitkeep.
};
Index index_of(const Git& git);

}  // namespace odh::worktrees
