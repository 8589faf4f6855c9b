#pragma once

#include <string>

#include "approvals/request.h"

namespace odh::review {

/// A plain sentence on what a change permits. It quotes nothing of the change.
std::string permits(const approvals::Change& change);

}  // namespace odh::review
