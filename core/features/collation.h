#pragma once

#include <string>
#include <string_view>

namespace odh::features {

/// Keys compare as Unicode's default collation compares ASCII: punctuation, then digits, then
/// letters whatever their case. The reference CLI orders features and lockfiles that way.
std::string collation_key(std::string_view text);

}  // namespace odh::features
