#pragma once

#include "compose/stage.h"
#include "review/effects.h"

namespace odh::environments {

/// Makes a workload name the bytes that were reviewed, in place of each file that the engine's
/// client reads. The copies last as long as `stage`. Throws UsageError for a file that was missing.
void use_reviewed_inputs(runtimes::Workload& workload, const review::Inputs& inputs,
                         compose::Stage& stage);

}  // namespace odh::environments
