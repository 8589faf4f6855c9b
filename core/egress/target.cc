#include "egress/target.h"

#include <charconv>

#include "base/error.h"

namespace odh::egress {

using Kind = config::HostPattern::Kind;

std::optional<Target> Target::of(std::string_view host, std::uint16_t port) {
  if (const auto address = Address::parse(host)) return of(*address, port);
  try {
    config::HostPattern parsed = config::parse_host_pattern(host);
    if (parsed.port != 0) return std::nullopt;
    if (parsed.kind == Kind::address) return of(*Address::parse(parsed.host), port);
    if (parsed.kind == Kind::name) return Target{std::move(parsed.host), std::nullopt, port};
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Target Target::of(const Address& address, std::uint16_t port) {
  return {address.text(), address, port};
}

std::optional<Target> Target::parse(std::string_view authority, std::uint16_t default_port) {
  const std::size_t colon = authority.rfind(':');
  const bool has_port = colon != authority.npos && colon > 0 &&
                        (authority[colon - 1] == ']' || authority.find(':') == colon);
  if (!has_port) return of(authority, default_port);
  const std::uint64_t port = parse_number(authority.substr(colon + 1)).value_or(0);
  if (port == 0 || port > UINT16_MAX) return std::nullopt;
  return of(authority.substr(0, colon), port);
}

std::string Target::text(std::uint16_t implied_port) const {
  const std::uint16_t shown = port == implied_port ? 0 : port;
  return config::HostPattern{Kind::name, host, shown}.text();
}

bool Target::is_localhost_name() const {
  return host == "localhost" || host.ends_with(".localhost");
}

bool Target::is_loopback() const {
  return is_localhost_name() || (address && egress::is_loopback(*address));
}

bool Target::host_matches(const config::HostPattern& pattern) const {
  if (pattern.kind == Kind::any) return true;
  if (pattern.kind == Kind::address) return address && address == Address::parse(pattern.host);
  if (pattern.kind == Kind::subdomains) return !address && host.ends_with("." + pattern.host);
  return host == pattern.host;
}

std::optional<std::uint64_t> parse_number(std::string_view text, int base) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace odh::egress
