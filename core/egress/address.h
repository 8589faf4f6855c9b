#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace odh::egress {

/// An IP address. IPv4 is held in its IPv6-mapped form, so the two spellings are one value.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  /// Takes every spelling that inet_aton does, such as "127.1" and "0x7f000001". No brackets.
  static std::optional<Address> parse(std::string_view text);
  static Address from_v4(const void* four_bytes);

  bool is_v4() const;
  std::string text() const;
  /// The IPv4 address that a NAT64, 6to4 or similar address leads to; otherwise this address.
  Address unwrapped() const;

  bool operator==(const Address&) const = default;
};
using Addresses = std::vector<Address>;

/// A block of addresses, as in 10.0.0.0/8. `first` must parse.
class AddressRange {
 public:
  AddressRange(std::string_view first, int bits);
  bool contains(const Address& address) const;

 private:
  Address first_;
  int bits_;
};

/// 127.0.0.1 and ::1.
const Addresses& localhost_addresses();

bool is_loopback(const Address& address);

/// Whether a connection to `address` may end on this host, whose interfaces have `own`.
bool is_this_host(const Address& address, const Addresses& own);

/// What makes an address too sensitive for a name or "*" to open, such as "a loopback address".
/// Empty for an ordinary one.
std::string_view sensitive_kind(const Address& address, const Addresses& own);

}  // namespace odh::egress
