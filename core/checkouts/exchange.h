#pragma once

#include <set>
#include <string>

#include "checkouts/away_repository.h"
#include "checkouts/host_git.h"
#include "checkouts/inside_git.h"
#include "checkouts/side.h"

namespace odh::checkouts {

/// One round between a repository and its private copy. exchange.cc moves refs, exchange_head.cc
/// what is checked out, and exchange_kept.cc odh's own refs.
class Exchange {
 public:
  /// `covered` are the checkouts whose ".git" the container cannot write. `away` is null if the
  /// files are shared.
  Exchange(const Loan& loan, Ledger& ledger, const Strings& covered, HostGit& git,
           const RunInside& run, AwayRepository* away);

  /// True if it changed a side, after which another round may get further.
  bool run();
  const Strings& notices() const { return notices_; }
  /// Whether it failed in a way that time alone may mend.
  bool failed() const { return failed_; }

 private:
  void admit();
  void plan();
  void move_others(Side& to, const Refs& moves);
  void move(Side& to, const std::string& name, const std::string& id);
  bool is_merged(const std::string& name);
  void hold(const Side& to, const std::string& name, const std::string& why);

  void drop_stale_staging();
  void move_head(Side& to, const Side& from, const Refs& moves, bool follows);
  std::string why_not_follow(const Side& to, const Side& from);
  std::string users_head() const;
  void refuse_new_submodules(const Refs& added) const;
  void move_host_index(const std::string& from, const std::string& to,
                       const std::function<void()>& move_refs);

  void keep_what_is_held();
  void update_pins();
  void set_aside(const std::string& name, const std::string& id, const std::string& what);

  const Loan& loan_;
  Ledger& ledger_;
  const Strings& covered_;
  HostGit& git_;
  InsideGit inside_git_;
  AwayRepository* away_;
  Side host_, inside_;
  Refs work_;       ///< The environment's that is not home.
  Refs waiting_;    ///< Names whose objects are not on the host.
  Refs home_, in_;  ///< New values; "" removes.
  Refs held_;       ///< Why each of `work_` stays away.
  struct Step {
    std::string from, to;
    bool by_environment;
  };
  std::vector<Step> passed_;  ///< Of branches.
  Strings notices_;
  bool failed_ = false;
};

}  // namespace odh::checkouts
