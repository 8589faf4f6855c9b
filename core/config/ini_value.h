#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

// What stands to the right of "=" in an INI file. Both functions drop a final comment and the
// quotes around an item, and throw Error with the remedy.
namespace odh::config {

std::string ini_text(std::string_view value);

/// Splits at the commas that are outside quotes and braces.
Strings ini_list(std::string_view value);

}  // namespace odh::config
