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
bool has_cookie(std::string_view cookies, const std::string& name, const std::string& value) {
  const std::string expected = name + "=" + value;
  return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
    return same_secret(trim(cookie), expected);
  });
}

/// In lower case. Empty if the header is for another port.
std::string name_in(std::string_view host, std::uint16_t port) {
  constexpr std::uint16_t kImpliedPort = 80;
  const std::string suffix = ":" + std::to_string(port);
  if (host.ends_with(suffix)) return to_lower(host.substr(0, host.size() - suffix.size()));
  return port == kImpliedPort ? to_lower(host) : "";
}

}  // namespace

bool is_own_host(std::string_view host, std::uint16_t port) {
  return contains({"localhost", "127.0.0.1", "[::1]"}, name_in(host, port));
}

std::string environment_of_host(std::string_view host, std::uint16_t port) {
  constexpr std::size_t kIdLength = 12;
  const std::string name = name_in(host, port);
  const bool fits = name.find_first_not_of("0123456789abcdef") == kIdLength &&
                    name.substr(kIdLength) == ".localhost";
  return fits ? name.substr(0, kIdLength) : "";
}

bool is_own_origin(std::string_view origin, std::uint16_t port) {
  constexpr std::string_view kScheme = "http://";
  return origin.starts_with(kScheme) && is_own_host(origin.substr(kScheme.size()), port);
}

bool is_signed_in(const Credentials& credentials, const Secrets& secrets) {
  if (secrets.token.empty()) return false;
  return has_bearer(credentials.authorization, secrets) ||
         (same_secret(credentials.browser_key, secrets.browser_key()) &&
          has_cookie(credentials.cookies, secrets.cookie_name(), secrets.cookie()));
}

bool may_enter(std::string_view environment, std::string_view cookies, const Secrets& secrets) {
  return !secrets.token.empty() && has_cookie(cookies, secrets.environment_cookie_name(),
                                              secrets.environment_cookie(environment));
}

}  // namespace odh::access
