#pragma once

#include <optional>
#include <string>

#include "base/spawn.h"
#include "checkouts/loan.h"

namespace odh::checkouts {

/// The first git on the PATH that does not lie in `checkout`.
std::optional<std::string> find_git(const Environment& env, const std::string& checkout);

/// The host's git, on the host's objects. It runs in a git directory of odh's and reads no config
/// but that one's, so there is no hook, filter, monitor or remote for it to run. Its time, memory
/// and files are limited.
class HostGit {
 public:
  HostGit(const Loan& loan, const Environment& env) : loan_(loan), env_(env) {}

  /// `variables` are "NAME=value" entries that replace the usual ones. Throws Error at the timeout.
  Captured run(const Strings& arguments, int in = -1, const Strings& variables = {});
  /// The output. Throws Error with git's message if it fails.
  std::string output(const Strings& arguments, int in = -1, const Strings& variables = {});
  /// The same, but git is ended once it has written `size` bytes.
  std::string beginning(const Strings& arguments, std::size_t size);

  bool is_ancestor(const std::string& older, const std::string& newer);
  /// Whether the history of one of `tips` has `commit`.
  bool reaches(const Strings& tips, const std::string& commit);
  /// The mode of each path that the second tree adds, or gives another type.
  Refs additions(const std::string& from, const std::string& to);

  /// A copy of the host's index, moved from one tree to another that has the additions `added`.
  /// Nothing if that would replace something staged.
  Fd moved_index(const std::string& from, const std::string& to, const Refs& added);

  /// A folder that is emptied before each exchange.
  const std::string& scratch();

 private:
  Captured run(const Strings& arguments, int in, const Strings& variables,
               std::size_t most_written);

  const Loan& loan_;
  const Environment& env_;
  std::string program_, git_dir_;
};

/// Copies the index of one git directory to another, if there is one.
void copy_index(const Folder& from, const Folder& to);

/// The start of a config for a repository with this kind of object id.
std::string format_settings(bool is_sha256);

/// What a failed git said, on one line and safe for a terminal.
std::string complaint(std::string_view said);

}  // namespace odh::checkouts
