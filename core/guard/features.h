#pragma once

#include "base/text.h"

namespace odh::guard {

/// What this kernel, and the backend that started the guard, let it use.
struct Features {
  int landlock = 0;       ///< The Landlock ABI version.
  bool mounts = false;    ///< Otherwise the guard judges every open in place of covering files.
  bool killable = true;   ///< A signal cannot interrupt a call that the guard has taken (5.19).
  bool sync_wake = true;  ///< Caller and guard hand over on one core (6.6).

  /// Whether Landlock itself tells the host's Unix sockets from the command's.
  bool landlock_sockets() const { return landlock >= 9; }
};

/// `without` may hold "new-kernel", for what Linux 5.15 lacks, and "mounts".
Features detect_features(const Strings& without);

}  // namespace odh::guard
