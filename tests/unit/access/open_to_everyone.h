#pragma once

#include <string>

namespace odh::testing {

/// Lets every user read the file.
void open_to_everyone(const std::string& path);

}  // namespace odh::testing
