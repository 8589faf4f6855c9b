#pragma once

#include <string_view>

#include "base/text.h"

namespace odh::review {

/// The lines that differ, after "+" or "-", with three on either side after " ", and "..." for each
/// run that is left out. Invisible characters are written out.
Strings line_diff(std::string_view before, std::string_view after);

}  // namespace odh::review
