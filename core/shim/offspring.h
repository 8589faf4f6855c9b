#pragma once

#include <sys/types.h>

#include <optional>

#include "base/fd.h"

namespace odh::shim {

/// Signals the descendants of `top`. False if there was none, or /proc is hidden.
bool signal_below(pid_t top, int signal);

/// Every process that descends from this one. On Linux none gets away. On macOS an orphan does,
/// unless it is in a session that this process leads.
class Offspring {
 public:
  Offspring();

  /// Readable when a child has ended. SIGCHLD must be blocked.
  int fd() const { return ended_.get(); }
  /// Collects the children that have ended. Returns the status of `wanted` if it is among them.
  std::optional<int> reap(pid_t wanted) const;
  /// False if there was none, or /proc is hidden.
  static bool signal_all(int signal);
  static void end_all();

 private:
  Fd ended_;
};

}  // namespace odh::shim
