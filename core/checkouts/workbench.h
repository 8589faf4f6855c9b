#pragma once

#include <string>

#include "checkouts/host_git.h"
#include "resolve/repository.h"

namespace odh::checkouts {

/// The repository at `root`. Throws Error, with the remedy, unless odh can work with it.
resolve::Repository usable_repository(const std::string& root, const Environment& env);

/// A new folder in `parent`, removed with all it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// The host's git for work on files. It has an index of its own, and of the user's and the
/// repository's settings those that run nothing: identity, line endings, ignored files.
class Workbench {
 public:
  /// It works in a folder of its own in `store`.
  Workbench(const std::string& root, const std::string& store, const Environment& env);

  const resolve::Repository& repository() const { return repository_; }
  const Loan& loan() const { return loan_; }
  HostGit& git() { return git_; }
  /// Has the index.
  Folder git_dir() { return Folder(git_.scratch()); }

  /// git's output, with the folder `files` as its work tree. Throws Error if it fails.
  std::string in(const std::string& files, Strings arguments, std::string_view input = {});
  std::string in_checkout(Strings arguments, std::string_view input = {});

 private:
  resolve::Repository repository_;
  TemporaryFolder folder_;
  Loan loan_;
  HostGit git_;
};

}  // namespace odh::checkouts
