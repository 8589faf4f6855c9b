#pragma once

#include <string>

namespace odh {

/// 32 hexadecimal digits that nobody can guess.
std::string random_name();

}  // namespace odh
