#pragma once

#include <functional>
#include <string>
#include <string_view>

// Takes hidden files out of what OpenCode's search tools print.
namespace odh::agents {

using IsShown = std::function<bool(const std::string& path)>;

/// For a line with each file's path and a colon, and under it a line for each match.
std::string filter_grep_output(std::string_view output, const IsShown& is_shown);

/// For a line with each file's path.
std::string filter_glob_output(std::string_view output, const IsShown& is_shown);

}  // namespace odh::agents
