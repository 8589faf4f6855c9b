#pragma once

#include "native/launcher/plan_reader.h"

namespace odh::sandbox {

/// Carries out the rest of the plan in a new mount namespace, makes the result the root, and
/// detaches the old one.
void enter_file_tree(PlanReader& plan);

}  // namespace odh::sandbox
