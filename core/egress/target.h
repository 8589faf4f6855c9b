#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "config/host_pattern.h"
#include "egress/address.h"

namespace odh::egress {

/// Where a client wants to go, in the one spelling that is both judged and dialled.
struct Target {
  std::string host;                ///< A lower-case name with no final dot, or an address's text.
  std::optional<Address> address;  ///< Set if `host` is an address.
  std::uint16_t port = 0;          ///< 0 if none was given.

  /// Nothing unless `host` is one name or address. An IPv6 address may have brackets.
  static std::optional<Target> of(std::string_view host, std::uint16_t port);
  static Target of(const Address& address, std::uint16_t port);
  /// From "host", "host:port", "[v6]:port" or a bare IPv6 address.
  static std::optional<Target> parse(std::string_view authority, std::uint16_t default_port);

  /// "host:port", with brackets where needed, and without the port if it is `implied_port`.
  std::string text(std::uint16_t implied_port = 0) const;
  /// Whether this is "localhost" or a name under it, which are never looked up.
  bool is_localhost_name() const;
  bool is_loopback() const;
  /// Whether the pattern covers this host, whatever the ports are.
  bool host_matches(const config::HostPattern& pattern) const;

  bool operator==(const Target&) const = default;
};

/// The whole of `text` as a number without a sign.
std::optional<std::uint64_t> parse_number(std::string_view text, int base = 10);

}  // namespace odh::egress
