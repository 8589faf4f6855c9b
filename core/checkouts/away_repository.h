#pragma once

#include <set>
#include <string>

#include "checkouts/inside_git.h"
#include "checkouts/side.h"

namespace odh::checkouts {

/// A repository that is away, for one round of an exchange. The loan's private directory is a
/// mirror of its refs. Each function throws Error if it fails.
class AwayRepository {
 public:
  AwayRepository(const Loan& loan, const Environment& env, const RunInside& run)
      : loan_(loan), env_(env), git_(loan, run) {}

  /// Brings the mirror up to date. A change to the result is first made in the environment.
  Side read();
  /// Those of the host's refs whose objects it has.
  Refs known_of(const Side& host);
  /// Moves its index and files from one commit to another, as a fast-forward does.
  void move_files(const std::string& from, const std::string& to);
  /// The same for the host's files. Returns the index that goes with them.
  Fd move_host_files(const std::string& from, const std::string& to) const;

 private:
  void look_for(const Side& host);
  void supply(const std::string& id);
  void update(const std::string& name, const std::string& from, const std::string& to);

  const Loan& loan_;
  const Environment& env_;
  InsideGit git_;
  std::set<std::string> present_, missing_;  ///< Of the ids that the host's refs have.
};

}  // namespace odh::checkouts
