#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "checkouts/folder.h"
#include "checkouts/refs.h"

namespace odh::checkouts {

/// The refs of a git directory, read and written under git's own locks. No git runs, so nothing in
/// the directory is obeyed. A head is a branch's full name, or an object id if it is detached.
class GitDir {
 public:
  /// The two differ for a linked worktree. `is_bare` says that the common one has no checkout.
  GitDir(const std::string& own, const std::string& common, bool is_bare, bool shared);

  const Folder& own() const { return own_; }
  const Folder& common() const { return common_; }

  /// Symbolic and malformed ones are left out.
  Refs refs() const;
  std::string head() const;
  /// The stash's entries.
  Strings stashes() const;
  /// "a rebase", "a merge" or the like, if one is in progress; else "".
  std::string operation() const;
  /// The branches that another worktree has checked out, or that any is rebasing or bisecting.
  std::set<std::string> branches_in_use() const;
  /// One of them changes when any of the above does, or the index.
  std::vector<FileStamp> stamps() const;

  /// These throw Error unless it still has the value `from`. For a ref, "" is none.
  void update(const std::string& name, const std::string& from, const std::string& to) const;
  /// Calls `first` with HEAD locked, and changes nothing if that throws.
  void set_head(const std::string& from, const std::string& to,
                const std::function<void()>& first) const;
  /// Adds a line to the reflog of a branch or of HEAD.
  void log(const std::string& name, const std::string& from, const std::string& to) const;

 private:
  void remove_packed(const std::string& name) const;

  Folder own_, common_;
  bool is_bare_;
};

/// As GitDir::operation, for a git directory that `has` certain names.
std::string operation_by(const std::function<bool(const char*)>& has);

/// The content of a HEAD file.
std::string head_text(const std::string& head);

}  // namespace odh::checkouts
