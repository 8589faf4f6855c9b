#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace odh::setup {

/// The words of each command in a script, without redirections and here-documents. Nothing is
/// expanded.
std::vector<Strings> shell_words(std::string_view script);

}  // namespace odh::setup
