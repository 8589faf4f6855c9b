#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "access/secrets.h"

// Who may talk to the server. Pure functions.
namespace odh::access {

/// Whether a Host header names this server. Any other name may be a rebound DNS entry.
bool is_own_host(std::string_view host, std::uint16_t port);
bool is_own_origin(std::string_view origin, std::uint16_t port);

/// The environment that a Host header names as `ID.localhost`, with this port; else empty.
std::string environment_of_host(std::string_view host, std::uint16_t port);

/// The headers that can carry a credential; empty if absent.
struct Credentials {
  std::string_view authorization, cookies, browser_key;
};

/// True for the token as a bearer, or for the cookie together with the browser key.
bool is_signed_in(const Credentials& credentials, const Secrets& secrets);

bool may_enter(std::string_view environment, std::string_view cookies, const Secrets& secrets);

}  // namespace odh::access
