#pragma once

#include <string>
#include <vector>

#include "worktrees/git.h"
#include "worktrees/worktrees.h"

namespace odh::worktrees {

/// A linked worktree, with its folder in the repository.
struct Linked : Worktree {
  std::string git_dir;
};

inline constexpr std::string_view kUnfinished = ".new";

/// The folder that odh gives a branch. It holds nothing but the worktree, since many configs mount
/// the folder above the checkout.
struct Slot {
  std::string folder;
  std::string path;  ///< Of the worktree. It is named as the main checkout, as configs expect.

  std::string unfinished() const { return folder + std::string(kUnfinished); }
  std::string discarded() const { return folder + ".old"; }
  /// Holds the branch's name if odh made the branch.
  std::string mark() const { return folder + ".branch"; }
};

/// The repository of a project.
class Repository {
 public:
  Repository(const Context& given, const std::string& folder);

  std::vector<Linked> linked() const;
  /// As worktrees::find.
  std::optional<Linked> find(const std::string& name) const;
  /// `name` is a branch, or the `path` of its slot.
  Slot slot_for(const std::string& name) const;
  /// Nothing for a worktree that the user made.
  std::optional<Slot> slot_of(const Worktree& worktree) const;
  /// The records of the environments in a worktree.
  std::vector<environments::Record> environments_in(const std::string& path) const;

  /// Where HEAD is that of the checkout that was asked about.
  Git git() const { return {context, git_dir_, common_dir}; }

  /// For all work on one worktree. Take it first.
  LockFile turn_of(const std::string& path) const;
  /// For moments in which branches or the list of worktrees change, which git does not guard.
  LockFile turn() const { return turn_of(""); }

  Context context;  ///< With nothing of the project on its PATH.
  std::string project, common_dir;
  std::string main;       ///< The top of the main checkout, or `common_dir` if there is none.
  std::string subfolder;  ///< Where `project` is in that.

 private:
  std::string git_dir_, home_;
};

/// `subfolder` may be "".
std::string below(const std::string& folder, std::string_view subfolder);

/// Throws Error, where std::filesystem has exceptions of its own.
void move(const std::string& from, const std::string& to);
void erase(const std::string& path);

/// Waits until no git that a killed odh left is filling `folder`, and returns what Git must hold.
Fd hold(const std::string& folder);

}  // namespace odh::worktrees
