#pragma once

#include "index/index_pool.h"
#include "resolve/rule_list.h"

namespace odh::resolve {

/// Hides each denied program, so that it can be neither run nor copied: wherever the PATH, the
/// usual folders or a toolchain have it, behind its links, and under its other hard links there.
void add_program_rules(RuleList& list, const Inputs& inputs, index::IndexPool& indexes);

}  // namespace odh::resolve
