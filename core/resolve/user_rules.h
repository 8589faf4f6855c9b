#pragma once

#include "resolve/rule_list.h"

namespace odh::resolve {

/// The user's own path rules. They come first, so that "!path" lifts any default.
void add_user_rules(RuleList& list, const Inputs& inputs);

}  // namespace odh::resolve
