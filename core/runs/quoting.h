#pragma once

#include <string>

namespace odh::runs {

/// One word in a command line that ssh expands and then hands to a shell.
std::string ssh_word(const std::string& word);

/// One word in NODE_OPTIONS.
std::string node_word(const std::string& word);

}  // namespace odh::runs
