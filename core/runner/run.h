#pragma once

#include "runner/options.h"

namespace odh::runner {

/// `odh run`. Returns the exit status.
int run(Options options);

}  // namespace odh::runner
