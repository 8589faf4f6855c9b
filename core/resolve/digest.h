#pragma once

#include <string>

namespace odh::resolve {

/// Raw bytes, not hex.
std::string sha1(const std::string& bytes);
std::string sha256(const std::string& bytes);

}  // namespace odh::resolve
