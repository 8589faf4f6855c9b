#pragma once

#include <string>
#include <string_view>

// Browsers send a host's cookies to all of its ports, so odh's own must be kept from containers.
// They are those whose name starts with `odh_`, in any case, also after __Host- or __Secure-.
namespace odh::access {

/// The value of a Cookie header, less odh's cookies. If it is empty, leave the header out.
std::string without_own_cookies(std::string_view cookies);

/// Whether a browser could come to send one of odh's cookies after this Set-Cookie value.
bool sets_own_cookie(std::string_view set_cookie);

}  // namespace odh::access
