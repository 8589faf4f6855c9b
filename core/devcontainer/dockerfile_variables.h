#pragma once

#include <map>
#include <string>
#include <string_view>

namespace odh::devcontainer {

using Arguments = std::map<std::string, std::string>;

/// Those that FROM can use without an ARG, in the builders that have them.
Arguments platform_arguments();

/// Removes a word's quotes and replaces its variables. One in a form that is unknown here stays.
std::string expanded(std::string_view word, const Arguments& variables);

}  // namespace odh::devcontainer
