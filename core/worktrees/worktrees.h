#pragma once

#include <optional>
#include <string>
#include <vector>

#include "environments/site.h"

// A project's git worktrees. Any number of threads and processes may call these at once, and a
// call that was killed is finished by calling it again. Nothing that the repository chose is run.
//
// `project` is the project's folder, or its counterpart in a worktree. Each function throws
// UsageError if that is in no git repository.
namespace odh::worktrees {

using environments::Context;

/// All paths are real.
struct Worktree {
  std::string path;    ///< The top of the checkout.
  std::string branch;  ///< "" for a detached HEAD. It may be unsafe for a terminal.
  std::string folder;  ///< The project's counterpart, where its config is.
  bool is_main = false;
  bool is_missing = false;  ///< git knows it, but it is not there, or not yet.
};

/// The main checkout first. Those that the user made are among them. Runs no program.
std::vector<Worktree> list(const Context& context, const std::string& project);

/// The linked worktree that has the branch `name`, or was made for it, or lies at that absolute
/// path. Throws Error if those are two.
std::optional<Worktree> find(const Context& context, const std::string& project,
                             const std::string& name);

/// The id of the commit that `ref` names in `project`; "" is its HEAD. Throws UsageError for none.
std::string commit_of(const Context& context, const std::string& project, const std::string& ref);

/// Returns the worktree of `branch`, which appears whole or not at all. A branch that does not
/// exist starts at `base`. If that is "", it follows a remote's of the same name, or starts at
/// HEAD. It records the project, but no environment.
Worktree add(const Context& context, const std::string& project, const std::string& branch,
             const std::string& base = "");

/// In a sentence, the uncommitted and unmerged work of what `remove` would take; "" if none.
std::string unsaved(const Context& context, const std::string& project, const std::string& name);

/// Removes the worktree that `find` gives, its environments with their data, and the branch if
/// `add` made it; or whatever a killed call left of these. False if there was nothing. Throws
/// Error, unless `force`, if there is unsaved work.
bool remove(const Context& context, const std::string& project, const std::string& name,
            bool force);

/// As the API reports it.
Json describe(const Context& context, const Worktree& worktree);

}  // namespace odh::worktrees
