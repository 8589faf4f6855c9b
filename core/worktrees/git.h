#pragma once

#include <string>

#include "base/spawn.h"
#include "environments/site.h"

namespace odh::worktrees {

/// The user's git on one git directory, with the user's settings and the repository's, less every
/// hook and monitor, and every filter that the repository defines. The user's filters run in the
/// git directory.
class Git {
 public:
  /// `common_dir` has the config. With a `work_tree`, its ".git" is not read.
  Git(const environments::Context& context, const std::string& git_dir,
      const std::string& common_dir, const std::string& work_tree = "");

  /// Throws Error if it is cancelled.
  Captured run(const Strings& arguments, std::string_view input = {}) const;
  /// Throws Error with git's message if it fails.
  std::string output(const Strings& arguments, std::string_view input = {}) const;
  /// "" if `name` stands for no commit.
  std::string commit(const std::string& name) const;

  /// git keeps this open, so that a lock on it lasts if odh is killed.
  int held = -1;
  /// For each git that reads what a container may have written.
  int limit_ms = -1;

 private:
  Strings command_;
  Environment env_;
  std::stop_token stop_;
};

}  // namespace odh::worktrees
