#pragma once

#include <string>

#include "base/locations.h"

namespace odh::access {

/// Throws Error if the token is missing, damaged, or open to other users.
std::string read_token(const Locations& locations);

/// The same, but "" if it is unusable, which lets nobody in. A server reads it for every request,
/// so that a reset needs no message to take effect.
std::string current_token(const Locations& locations);

/// Writes a new random token, and returns it.
std::string reset_token(const Locations& locations);

/// Reads the token, making one first if there is none.
std::string ensure_token(const Locations& locations);

}  // namespace odh::access
