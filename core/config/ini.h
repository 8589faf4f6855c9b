#pragma once

#include <string_view>

#include "base/json.h"
#include "config/source.h"

namespace odh::config {

/// Translates an INI file into the JSON that says the same, with the INI file's line numbers.
/// A value that does not fit its key's type stays text, for the one validator to refuse.
Json parse_ini(std::string_view text, const Source& source);

}  // namespace odh::config
