#include "egress/address.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/socket.h"
#include "base/socket_calls.h"
#include "base/text.h"

namespace odh::egress {
namespace {

constexpr std::string_view kLoopback = "a loopback address";
constexpr std::string_view kUnspecified = "an unspecified address, which means this host";
constexpr std::string_view kMetadata = "a cloud metadata address";
constexpr std::string_view kLinkLocal = "a link-local address";
constexpr std::string_view kMulticast = "a multicast or broadcast address";

std::string_view fixed_kind(const Address& address) {
  static const std::pair<AddressRange, std::string_view> kinds[] = {
      {{"127.0.0.0", 8}, kLoopback},
      {{"::1", 128}, kLoopback},
      {{"0.0.0.0", 8}, kUnspecified},
      {{"::", 128}, kUnspecified},
      {{"169.254.169.254", 32}, kMetadata},
      {{"100.100.100.200", 32}, kMetadata},      // Alibaba
      {{"168.63.129.16", 32}, kMetadata},        // Azure
      {{"192.0.0.192", 32}, kMetadata},          // Oracle
      {{"fd00:ec2::", 32}, kMetadata},           // Amazon
      {{"fd20:ce::254", 128}, kMetadata},        // Google
      {{"fd00:c1::a9fe:a9fe", 128}, kMetadata},  // Oracle
      {{"169.254.0.0", 16}, kLinkLocal},
      {{"fe80::", 10}, kLinkLocal},
      {{"224.0.0.0", 4}, kMulticast},
      {{"255.255.255.255", 32}, kMulticast},
      {{"ff00::", 8}, kMulticast},
  };
  for (const auto& [range, kind] : kinds) {
    if (range.contains(address)) return kind;
  }
  return {};
}

bool is_own(const Address& address, const Addresses& own) {
  return std::ranges::count(own, address) + std::ranges::count(own, address.unwrapped()) > 0;
}

/// In decimal, in octal after "0", or in hexadecimal after "0x".
std::optional<std::uint32_t> parse_part(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  const int base = hexadecimal ? 16 : text.starts_with('0') ? 8 : 10;
  const char* const last = text.data() + text.size();
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + (hexadecimal ? 2 : 0), last, value, base);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

/// One to four numbers, the last of which fills the bytes that are left. Windows has no inet_aton,
/// and that of macOS lets numbers overflow.
std::optional<Address> parse_v4(std::string_view text) {
  const auto parts = split(text, '.');
  if (parts.size() > 4 || std::ranges::count(text, '.') + 1 != std::ssize(parts)) return {};
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const std::size_t bits = at + 1 < parts.size() ? 8 : 32 - 8 * at;
    const auto part = parse_part(parts[at]);
    if (!part || std::uint64_t{*part} >> bits != 0) return {};
    value = value << bits | *part;
  }
  const std::uint32_t in_network_order = htonl(static_cast<std::uint32_t>(value));
  return Address::from_v4(&in_network_order);
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  if (text.find_first_not_of("0123456789abcdefABCDEFxX.:") != text.npos) return std::nullopt;
  if (const auto v4 = parse_v4(text)) return v4;
  const std::string terminated(text);
  if (Address v6; ::inet_pton(AF_INET6, terminated.c_str(), v6.bytes.data()) == 1) return v6;
  return std::nullopt;
}

Address Address::from_v4(const void* four_bytes) {
  Address address;
  address.bytes[10] = address.bytes[11] = 0xff;
  std::memcpy(&address.bytes[12], four_bytes, 4);
  return address;
}

bool Address::is_v4() const {
  return *this == from_v4(&bytes[12]);
}

std::string Address::text() const {
  return Endpoint{bytes}.address_text();
}

Address Address::unwrapped() const {
  static const std::pair<AddressRange, int> offsets[] = {
      {{"64:ff9b::", 96}, 12},     // NAT64
      {{"64:ff9b:1::", 48}, 12},   // NAT64 for local use
      {{"::ffff:0:0:0", 96}, 12},  // IPv4-translated
      {{"::", 96}, 12},            // IPv4-compatible
      {{"2002::", 16}, 2},         // 6to4
  };
  if (!fixed_kind(*this).empty()) return *this;
  for (const auto& [range, offset] : offsets) {
    if (range.contains(*this)) return from_v4(&bytes[offset]);
  }
  return *this;
}

AddressRange::AddressRange(std::string_view first, int bits)
    : first_(Address::parse(first).value()),
      bits_(std::min(bits + (first_.is_v4() ? 96 : 0), 128)) {}

bool AddressRange::contains(const Address& address) const {
  for (int bit = 0; bit < bits_; ++bit) {
    if ((address.bytes[bit / 8] ^ first_.bytes[bit / 8]) & (0x80 >> bit % 8)) return false;
  }
  return true;
}

const Addresses& localhost_addresses() {
  static const Addresses both = {*Address::parse("127.0.0.1"), *Address::parse("::1")};
  return both;
}

bool is_loopback(const Address& address) {
  return fixed_kind(address) == kLoopback;
}

bool is_this_host(const Address& address, const Addresses& own) {
  const std::string_view kind = fixed_kind(address.unwrapped());
  return kind == kLoopback || kind == kUnspecified || is_own(address, own);
}

std::string_view sensitive_kind(const Address& address, const Addresses& own) {
  const std::string_view kind = fixed_kind(address.unwrapped());
  return kind.empty() && is_own(address, own) ? "one of this host's own addresses" : kind;
}

}  // namespace odh::egress
