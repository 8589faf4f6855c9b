#pragma once

#include <string>

#include "base/file_lock.h"
#include "base/locations.h"
#include "runtimes/runtime.h"

namespace odh::plans {

/// Waits until no other thread or process of this user has the turn for `work`. If that takes more
/// than a moment, says that another odh is `doing` it. Throws Error if it is cancelled.
LockFile take_turn(const Locations& locations, const Strings& work, const std::string& doing,
                   const runtimes::Progress& progress);

}  // namespace odh::plans
