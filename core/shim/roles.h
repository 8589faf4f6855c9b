#pragma once

#include "base/text.h"

namespace odh::shim {

/// Does what the arguments of odh-shim ask. Throws Error.
void play_role(const Strings& args);

}  // namespace odh::shim
