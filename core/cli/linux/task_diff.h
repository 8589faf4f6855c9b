#pragma once

#include "tasks/orders.h"

namespace odh::cli {

/// What tasks::changes_of gives, as a unified diff.
void print_changes(const Json& changes);

/// Of each variant in turn. Returns false if those of one could not be read.
bool print_all_changes(const environments::Context& context, const tasks::Task& task, bool json);

}  // namespace odh::cli
