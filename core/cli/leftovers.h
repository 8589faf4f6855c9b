#pragma once

#include "base/locations.h"

namespace odh::cli {

/// Removes the sockets and temporary files that killed processes left in the state folder. For a
/// server that has its lock, and has not opened the database yet. It leaves them for the next
/// start if another odh is at work.
void clear_leftovers(const Locations& locations);

}  // namespace odh::cli
