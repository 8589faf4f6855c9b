#include "access/rules.h"

#include <algorithm>

#include "base/text.h"

namespace odh::access {
namespace {

bool has_bearer(std::string_view authorization, const Secrets& secrets) {
  const auto words = split(authorization, ' ');
  return words.size() == 2 && to_lower(words[0]) == "bearer" &&
         same_secret(words[1], secrets.token);
}

/// Any match counts: an app on another port can add a cookie of the same name.
bool has_cookie(std::string_view cookies, const Secrets& secrets) {
  const std::string expected = secrets.cookie_name() + "=" + secrets.cookie();
  return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
    return same_secret(trim(cookie), expected);
  });
}

}  // namespace

bool is_own_host(std::string_view host, std::uint16_t port) {
  constexpr std::uint16_t kImpliedPort = 80;
  const std::string suffix = ":" + std::to_string(port);
  if (host.ends_with(suffix)) {
    host.remove_suffix(suffix.size());
  } else if (port != kImpliedPort) {
    return false;
  }
  return to_lower(host) == "localhost" || host == "127.0.0.1" || host == "[::1]";
}

bool is_own_origin(std::string_view origin, std::uint16_t port) {
  constexpr std::string_view kScheme = "http://";
  return origin.starts_with(kScheme) && is_own_host(origin.substr(kScheme.size()), port);
}

bool is_signed_in(const Credentials& credentials, const Secrets& secrets) {
  if (secrets.token.empty()) return false;
  return has_bearer(credentials.authorization, secrets) ||
         (same_secret(credentials.browser_key, secrets.browser_key()) &&
          has_cookie(credentials.cookies, secrets));
}

}  // namespace odh::access
