#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace odh::config {

/// One entry of `domains` or `deny_domains`.
struct HostPattern {
  enum class Kind : std::uint8_t { any, name, subdomains, address };

  Kind kind = Kind::any;
  /// Empty for "*", and "a.com" for "*.a.com". Lower case, with no trailing dot. An address is as
  /// inet_ntop prints it, with no brackets.
  std::string host;
  std::uint16_t port = 0;  ///< 0 is any port.

  /// The one spelling that parses back to this pattern.
  std::string text() const;
  bool operator==(const HostPattern&) const = default;
};

/// Parses "*", "a.com", "*.a.com", an IPv4 address or "[v6]", each with an optional ":port", or a
/// bare IPv6 address. Throws Error with the remedy; the message does not repeat `text`.
HostPattern parse_host_pattern(std::string_view text);

}  // namespace odh::config
