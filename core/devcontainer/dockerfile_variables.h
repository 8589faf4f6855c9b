#pragma once

#include <map>
#include <string>
#include <string_view>

namespace odh::devcontainer {

using Arguments = std::map<std::string, std::string>;

/// Throws UsageError if a Dockerfile has too many for its FROM lines.
void require_few_arguments(std::size_t count);

/// Those that FROM can use without an ARG, in the builders that have them.
Arguments platform_arguments();

/// Removes a word's quotes and replaces its variables. One in a form that is unknown here stays.
std::string expanded(std::string_view word, const Arguments& variables);

}  // namespace odh::devcontainer
