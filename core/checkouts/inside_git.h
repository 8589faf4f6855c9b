#pragma once

#include <string>

#include "checkouts/loan.h"

namespace odh::checkouts {

struct Ending {
  int status;
  std::string complaint;  ///< The first line of its errors, safe for a terminal.
};

/// Runs a program whose output goes to `file`, if any. Throws Error for more than `limit` bytes.
Ending run_bounded(const RunInside& run, const Strings& argv, int in, int file, std::size_t limit,
                   int timeout_ms);

/// The environment's own git, the only one that runs in the private directory. What it answers is
/// hostile. Each function throws Error if it fails.
class InsideGit {
 public:
  InsideGit(const Loan& loan, const RunInside& run) : loan_(loan), run_(run) {}

  /// Writes to `file` a pack of what `revisions`, as for git rev-list --stdin, select.
  void pack(const std::string& revisions, int file) const;
  /// Moves the index from one tree to another. If that replaces something staged, the old index is
  /// committed under refs/staged/ first.
  void move_index(const std::string& from, const std::string& to) const;
  void reset_index(const std::string& tree) const;
  /// What a shell script prints, run in the checkout.
  std::string output(const std::string& script, int in = -1) const;

 private:
  /// False if the container has no git.
  bool run(const std::string& script, int in = -1, int file = -1, std::size_t limit = 0) const;
  void change_index(const std::string& script) const;

  const Loan& loan_;
  const RunInside& run_;
};

}  // namespace odh::checkouts
