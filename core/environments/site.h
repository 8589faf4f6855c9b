#pragma once

#include <optional>
#include <string>

#include "base/file_lock.h"
#include "checkouts/away_git.h"
#include "environments/context.h"
#include "plans/plan.h"

namespace odh::environments {

/// The checkout whose environment `folder` belongs to: the nearest with a config or an environment,
/// else the top of its git checkout. `folder` need not exist any more if odh knows it.
checkouts::Checkout checkout_around(const Context& context, const std::string& folder);

/// One environment, with all that working on it takes. For one thread.
class Site {
 public:
  /// It need not be known yet.
  Site(Context context, checkouts::Checkout checkout);
  Site(const Context& context, const Record& known);

  /// Waits until no other odh changes this environment, and reads its record again. Adds it if new.
  void take_turn();
  bool has_turn() const { return turn_.has_value(); }
  /// Gives the turn up for that of running lifecycle commands, which `stop` need not wait for.
  void take_commands_turn();
  void save() const { context.registry().save(record); }

  /// For a new container. With "auto", or if that would move it, it is the one that it has.
  runtimes::RuntimePtr runtime(bool for_services = false) const;
  /// The runtime that made its container, if there is one.
  runtimes::RuntimePtr own_runtime(bool for_services = false) const;
  std::optional<runtimes::Container> inspect() const;
  void require_answer() const { context.require_answer(record.node, env); }
  plans::Sources sources() const;

  std::string store() const { return context.folder() + "/" + checkout.id; }
  checkouts::PrivateGit git() const { return {checkout, store(), env}; }
  /// In its place, for one that is away.
  checkouts::AwayGit away_git() const { return {checkout, store(), env}; }
  /// What the user should know of its git directory and its files.
  checkouts::Notices notices(bool with_files) const;
  void say(const std::string& line) const { context.progress.say(printable(line) + "\n"); }

  Context context;
  const checkouts::Checkout checkout;
  /// The caller's, with nothing of the checkout on its PATH.
  const Environment env;
  Record record;

 private:
  LockFile locked(std::int64_t byte) const;
  runtimes::RuntimePtr runtime_on(const Host& host, bool for_services) const;

  std::optional<LockFile> turn_, commands_turn_;
  mutable std::map<std::pair<Host, bool>, runtimes::RuntimePtr> runtimes_;
};

}  // namespace odh::environments
