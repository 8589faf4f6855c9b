#pragma once

#include <string>

namespace odh::config {

/// The example config with every setting in a comment, so that it displaces nothing.
std::string commented_example(bool ini);

}  // namespace odh::config
