#pragma once

#include <string>
#include <vector>

#include "approvals/request.h"
#include "review/effects.h"

namespace odh::review {

/// Effects against the closest of the approved sets, item by item. Each has a `key`, a `change`
/// ("added", "changed", "removed" or "same"), its `value` and the one `before`, a sentence on what
/// it `permits`, and for a file a `diff` of lines. One that a feature or the image adds says
/// so in `from`. Invisible characters are written out.
Json::Array compare(const approvals::Changes& effects,
                    const std::vector<approvals::Changes>& approved, const Origins& origins = {});

/// The same for a terminal.
std::string describe(const Json::Array& comparison);

}  // namespace odh::review
