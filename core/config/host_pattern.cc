#include "config/host_pattern.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/number.h"
#include "base/socket_calls.h"
#include "base/text.h"

namespace odh::config {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::optional<std::string> canonical_address(int family, std::string_view text) {
  in6_addr bytes;
  char out[INET6_ADDRSTRLEN];
  if (text.find('\0') != kNowhere) return std::nullopt;
  if (::inet_pton(family, std::string(text).c_str(), &bytes) != 1) return std::nullopt;
  return ::inet_ntop(family, &bytes, out, sizeof out);
}

std::uint16_t parse_port(std::string_view text) {
  const std::int64_t port = parse_integer(text).value_or(0);
  if (port < 1 || port > 65535) {
    throw Error("the port must be a number from 1 to 65535. Leave it out to match any port.");
  }
  return static_cast<std::uint16_t>(port);
}

void check_name(std::string_view name) {
  if (name.find('*') != kNowhere) {
    throw Error("a wildcard can only be the whole first label. Write it as in *.example.com.");
  }
  if (name.starts_with('.')) {
    throw Error("a name cannot start with a dot. For subdomains, write *.example.com.");
  }
  if (std::ranges::any_of(name, [](unsigned char c) { return c >= 0x80; })) {
    throw Error("a name must be ASCII. Write an international name in its xn-- form.");
  }
  const auto labels = split(name, '.');
  if (name.empty() || name.size() > 253 || name.ends_with('.') || name.find("..") != kNowhere ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != kNowhere ||
      std::ranges::any_of(labels, [](std::string_view label) { return label.size() > 63; })) {
    throw Error("it is not a host name. Write one host per entry, as in example.com:443.");
  }
  // Resolvers read names such as 127.1 and 0x7f000001 as addresses.
  const std::string_view last = labels.back();
  const bool hex = last.starts_with("0x");
  if (last.find_first_not_of(hex ? "0123456789abcdef" : "0123456789", hex ? 2 : 0) == kNowhere) {
    throw Error("it is not an address. Write four numbers from 0 to 255, as in 192.0.2.1.");
  }
}

}  // namespace

std::string HostPattern::text() const {
  std::string out = host.find(':') == kNowhere ? host : "[" + host + "]";
  if (kind == Kind::any) out = "*";
  if (kind == Kind::subdomains) out = "*." + host;
  return port == 0 ? out : out + ":" + std::to_string(port);
}

HostPattern parse_host_pattern(std::string_view text) {
  using Kind = HostPattern::Kind;
  if (text.find("://") != kNowhere) {
    throw Error("it is a URL. Write only its host, as in example.com or example.com:8443.");
  }
  if (text.find('/') != kNowhere) {
    throw Error("paths and address ranges cannot be matched. Write one host or address.");
  }
  if (const auto address = canonical_address(AF_INET6, text)) return {Kind::address, *address};

  std::uint16_t port = 0;
  if (const std::size_t colon = text.rfind(':'); colon != kNowhere && !text.ends_with(']')) {
    port = parse_port(text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) {
    const auto address = canonical_address(AF_INET6, text.substr(1, text.size() - 2));
    if (!address) throw Error("brackets must hold an IPv6 address, as in [2001:db8::1]:443.");
    return {Kind::address, *address, port};
  }
  if (text == "*") return {Kind::any, "", port};
  if (text.ends_with('.')) text.remove_suffix(1);
  if (const auto address = canonical_address(AF_INET, text)) return {Kind::address, *address, port};

  const bool subdomains = text.starts_with("*.");
  std::string name = to_lower(text.substr(subdomains ? 2 : 0));
  check_name(name);
  return {subdomains ? Kind::subdomains : Kind::name, std::move(name), port};
}

}  // namespace odh::config
