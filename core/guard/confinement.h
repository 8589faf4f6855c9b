#pragma once

#include <linux/filter.h>

#include <span>

#include "base/fd.h"
#include "guard/context.h"

namespace odh::guard {

struct Listener {
  int fd = -1;
  bool killable = false;  ///< As Features::killable, now that the kernel has answered.
};

/// The command's Landlock rules and seccomp filter. By itself it may read and run what it sees and
/// write to devices. It can create, remove and write no file but through the guard, so a call that
/// the guard lets continue stays harmless even if its arguments change afterwards.
class Confinement {
 public:
  Confinement(const Context& context, std::span<const Fd> stdio);

  /// Confines the calling process for good. Returns the descriptor on which its calls arrive.
  Listener apply() const;

 private:
  Fd rules_;
  std::span<const sock_filter> filter_;
  bool killable_;
};

}  // namespace odh::guard
