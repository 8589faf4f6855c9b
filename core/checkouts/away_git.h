#pragma once

#include <string>

#include "checkouts/private_git.h"

namespace odh::checkouts {

/// The git of an environment that shares no file with its checkout. Several processes may use it at
/// once. Whatever takes `run` throws Error if the link fails, loses nothing, and can be repeated.
class AwayGit {
 public:
  /// `store` is as for PrivateGit.
  AwayGit(Checkout checkout, std::string store, Environment env);

  /// Throws Error, with the remedy, unless the checkout is one that can be sent.
  void check() const;
  /// Fills the folder `workspace`, which stands for the checkout's root, unless it
  /// is filled. `helper` is odh-inside there. Returns a line to show the user, or "".
  std::string send(const RunInside& run, const std::string& helper,
                   const std::string& workspace) const;

  /// Quick, and runs no program: whether the host has moved, or a failure is due another try.
  bool has_news() const;
  /// Returns true as soon as the environment's refs differ from those of the last exchange, and
  /// false after `timeout_ms`. Holds no lock.
  bool wait_for_news(const RunInside& run, int timeout_ms) const;
  /// As PrivateGit's, and each side's files follow the other's commits.
  void exchange(const RunInside& run) const;
  Notices notices() const;

  /// Exchanges, and brings home a commit such as checkouts::snapshot makes.
  std::string snapshot(const RunInside& run) const;
  /// The newest state of its work that the host has. The checkout's HEAD if nothing was sent.
  std::string last_snapshot() const;
  /// Commits its uncommitted work as the user, and returns its HEAD. Throws Error, with the cause,
  /// unless that has then become the checkout's HEAD.
  std::string commit(const RunInside& run, const std::string& message) const;

  /// Exchanges, and says in a sentence what would be lost with the workspace; "" if nothing.
  /// It does not throw: not to know is a reason too.
  std::string unsaved(const RunInside& run) const;
  /// Takes a snapshot and notes what is unsaved, for as long as it is stopped.
  void before_stop(const RunInside& run) const;
  /// What the last `before_stop` noted, which is stale if the environment has run since. If `send`
  /// came after it, there is no telling.
  std::string unsaved() const;
  /// Before `store` is removed.
  void release() const;

 private:
  PrivateGit mirror() const { return {checkout_, store_, env_}; }
  /// `anyway` looks even if neither side has moved.
  void exchange_locked(const RunInside& run, bool anyway) const;

  Checkout checkout_;
  std::string store_, folder_;
  Environment env_;
};

}  // namespace odh::checkouts
