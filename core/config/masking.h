#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace odh::config {

/// Replaces the password in "[scheme://]user:password@host", or a URL's lone token, with "***".
std::string mask_login(std::string_view text);

/// For a command or a list of fields: masks each URL's login and query, and each NAME=value whose
/// name is a secret's.
std::string mask_words(const std::string& text, char separator);

/// A value for display: with no logins in its URLs, and "***" if `key` names a secret.
Json masked(std::string_view key, const Json& value);

}  // namespace odh::config
