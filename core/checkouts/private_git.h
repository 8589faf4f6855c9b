#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checkouts/checkout.h"
#include "runtimes/runtime.h"

namespace odh::checkouts {

/// Runs a program to its end in the environment, as its user, and returns its status. The
/// descriptors are borrowed; -1 is none. It is killed after `timeout_ms`. Throws Error.
using RunInside = std::function<int(const Strings& argv, int in, int out, int err, int timeout_ms)>;

/// Something that the user should know of a checkout. Both texts are safe for a terminal.
struct Notice {
  std::string subject, text;
};
using Notices = std::vector<Notice>;

/// The git directory that an environment has in place of the checkout's own. Several processes may
/// use it at once.
class PrivateGit {
 public:
  /// `store` is a folder of the environment's that no container sees whole.
  PrivateGit(Checkout checkout, const std::string& store, Environment env);

  /// Makes it if there is none. Returns what to mount on top of `binds`, so that none of them shows
  /// the host's git directories and git works in each that shows the checkout. Each replaces
  /// a bind that has the same target. A container may start only with the mounts of the last call.
  std::vector<runtimes::Mount> prepare(const std::vector<runtimes::Mount>& binds) const;
  /// For the container's own environment: they give git the user's identity, and let root use it.
  static runtimes::Variables variables();

  /// Quick, and runs no program: whether either side has moved since the last exchange.
  bool has_news() const;
  /// Brings the environment's commits home and the user's in, overwriting neither. What goes
  /// wrong with one repository becomes a notice.
  void exchange(const RunInside& run) const;
  /// Such as a branch that has diverged, with where its commits are.
  Notices notices() const;
  /// What would be lost with `store`, in a sentence; "" if nothing.
  std::string unsaved() const;
  /// Before `store` is removed: lets the host's git drop the objects that were only lent.
  void release() const;

 private:
  Checkout checkout_;
  std::string store_;
  Environment env_;
};

}  // namespace odh::checkouts
