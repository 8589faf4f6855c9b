#pragma once

#include <map>
#include <string>
#include <string_view>

#include "compose/scope.h"

namespace odh::compose {

/// Reads a file of variables as Compose does, defines each in the scope's last source, and returns
/// them. A name alone takes its value from the scope. In a `raw` file, quotes and "$" mean nothing.
/// Throws UsageError, which gives the line and none of its text.
std::map<std::string, std::string> read_dotenv(std::string_view text, bool raw, Scope& scope);

/// A file from which Compose reads exactly these.
std::string to_dotenv(const std::map<std::string, std::string>& variables);

}  // namespace odh::compose
