#pragma once

#include "resolve/rule_list.h"

namespace odh::resolve {

/// Hides each denied program, so that it can be neither run nor copied: wherever the PATH or the
/// usual folders have it, behind its links, and under its other hard links there.
void add_program_rules(RuleList& list, const Inputs& inputs);

}  // namespace odh::resolve
