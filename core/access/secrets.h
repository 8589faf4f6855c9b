#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace odh::access {

/// 256 random bits, in hex.
std::string random_secret();

/// Compares in a time that does not depend on where they differ.
bool same_secret(std::string_view a, std::string_view b);

/// HMAC-SHA-256, in hex.
std::string hmac(std::string_view key, std::string_view message);

/// A token on one port, and what follows from it. None of the derived values reveals the token or
/// another of them, and none means anything on another port.
struct Secrets {
  static constexpr std::int64_t kTicketLifeMs = 60'000;

  std::string token;
  std::uint16_t port = 0;

  std::string origin() const;
  std::string link() const;

  /// A browser needs both: it sends the cookie to every port of localhost, but the key, which the
  /// page keeps in its origin's storage, only to odh.
  std::string cookie() const;
  std::string browser_key() const;
  /// Names the port, since servers on localhost share their cookies.
  std::string cookie_name() const;

  /// Opens one environment's host name, and nothing else.
  std::string environment_cookie(std::string_view environment) const;
  std::string environment_cookie_name() const;
  std::string environment_origin(std::string_view environment) const;

  /// Shows that the server on this port knows the token.
  std::string proof(std::string_view challenge) const;

  /// Stands in for the token in a link that other users can see, such as a program's argument.
  std::string ticket(std::int64_t now_ms) const;
  bool accepts_ticket(std::string_view ticket, std::int64_t now_ms) const;
};

}  // namespace odh::access
