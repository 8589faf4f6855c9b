#include "egress/rules.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace odh::egress {
namespace {

using config::HostPattern;
using config::parse_host_pattern;

/// The loopback addresses that an entry names outright.
Addresses loopback_named_by(const HostPattern& pattern) {
  if (pattern.kind == HostPattern::Kind::name && pattern.host == "localhost")
    return localhost_addresses();
  const auto address = Address::parse(pattern.host);
  if (address && is_loopback(*address)) return {*address};
  return {};
}

bool names_address(const HostPattern& pattern, const Address& address) {
  if (pattern.kind == HostPattern::Kind::address) return Address::parse(pattern.host) == address;
  return std::ranges::count(loopback_named_by(pattern), address) > 0;
}

std::string describe(std::string_view key, const config::Entry& entry) {
  return std::string(key) + " has \"" + entry.value + "\" (" + entry.origin + ")";
}

std::string listing_remedy(const Target& target) {
  const bool usual = !target.address && (target.port == 80 || target.port == 443);
  return "To allow it, add \"" + (usual ? target.host : target.text()) +
         "\" to sandbox.domains in odh's config, and in .odh.json if that sets it.";
}

std::optional<Verdict> find_denial(const config::Sandbox& settings, const Target& target) {
  Addresses aliases;
  if (target.address) aliases = {*target.address, target.address->unwrapped()};
  if (target.is_localhost_name()) aliases = localhost_addresses();
  for (const config::Entry& entry : settings.deny_domains) {
    const HostPattern pattern = parse_host_pattern(entry.value);
    if (pattern.port != 0 && pattern.port != target.port) continue;
    const auto named = [&](const Address& alias) { return names_address(pattern, alias); };
    if (target.host_matches(pattern) || std::ranges::any_of(aliases, named)) {
      return Verdict{false, false, describe("sandbox.deny_domains", entry),
                     "To allow it, remove \"" + entry.value + "\" from sandbox.deny_domains."};
    }
  }
  return std::nullopt;
}

template <class Predicate>
std::optional<Verdict> find_entry(const config::Sandbox& settings, std::uint16_t port,
                                  Predicate covers) {
  for (const config::Entry& entry : settings.domains) {
    const HostPattern pattern = parse_host_pattern(entry.value);
    if ((pattern.port == 0 || port == 0 || pattern.port == port) && covers(pattern)) {
      return Verdict{true, false, describe("sandbox.domains", entry)};
    }
  }
  return std::nullopt;
}

/// The entry that names this very address.
std::optional<Verdict> find_literal(const config::Sandbox& settings, const Address& address,
                                    std::uint16_t port) {
  for (const std::uint16_t open : settings.host_ports) {
    if ((port == 0 || open == port) && std::ranges::count(localhost_addresses(), address) > 0) {
      return Verdict{true, false, "sandbox.host_ports has " + std::to_string(open)};
    }
  }
  return find_entry(settings, port,
                    [&](const HostPattern& pattern) { return names_address(pattern, address); });
}

Verdict sensitive_verdict(const Target& literal, std::string_view kind) {
  return {false, false,
          literal.host + " is " + std::string(kind) + ", which only an entry of its own opens",
          listing_remedy(literal)};
}

}  // namespace

Verdict judge_host(const config::Sandbox& settings, std::string_view host, std::uint16_t port) {
  if (const auto target = Target::of(host, port)) return judge_host(settings, *target);
  return {false, false, "\"" + printable(host) + "\" is neither a host name nor an address",
          "Check its spelling, and write an international name in its xn-- form."};
}

Verdict judge_host(const config::Sandbox& settings, const Target& target) {
  if (auto denial = find_denial(settings, target)) return *denial;

  const Addresses literals = target.is_localhost_name() ? localhost_addresses()
                             : target.address           ? Addresses{*target.address}
                                                        : Addresses{};
  for (const Address& address : literals) {
    if (auto listed = find_literal(settings, address, target.port)) return *listed;
  }
  if (!literals.empty() && !sensitive_kind(literals[0], {}).empty()) {
    Verdict verdict =
        sensitive_verdict(Target::of(literals[0], target.port), sensitive_kind(literals[0], {}));
    verdict.unlisted = is_loopback(literals[0]);
    return verdict;
  }
  const auto covers = [&](const HostPattern& pattern) { return target.host_matches(pattern); };
  return find_entry(settings, target.port, covers)
      .value_or(
          Verdict{false, true, "sandbox.domains has no entry for it", listing_remedy(target)});
}

Verdict judge_address(const config::Sandbox& settings, const Target& target, const Address& address,
                      const HostFacts& facts, bool approved) {
  if (is_this_host(address, facts.own) && std::ranges::count(facts.forbidden_ports, target.port)) {
    return forbidden_port_verdict(target.port);
  }
  const Target literal = Target::of(address, target.port);
  if (auto denial = find_denial(settings, literal)) return *denial;

  const std::string_view kind = sensitive_kind(address, facts.own);
  const bool asked_for_loopback =
      is_loopback(address) && (target.is_localhost_name() || target.address == address);
  if (kind.empty() || (approved && asked_for_loopback)) return {true};
  return find_literal(settings, address, target.port).value_or(sensitive_verdict(literal, kind));
}

Verdict forbidden_port_verdict(std::uint16_t port) {
  return {false, false,
          "port " + std::to_string(port) + " is odh's own or the agent's, which no rule opens",
          "If another service needs that port, change server.port or the agent's port."};
}

Addresses loopback_addresses(const config::Sandbox& settings, std::uint16_t port) {
  Addresses open;
  const auto consider = [&](const Addresses& candidates) {
    for (const Address& address : candidates) {
      if (std::ranges::count(open, address) == 0 &&
          judge_host(settings, Target::of(address, port)).allowed) {
        open.push_back(address);
      }
    }
  };
  for (const config::Entry& entry : settings.domains) {
    const HostPattern pattern = parse_host_pattern(entry.value);
    if (pattern.port == port) consider(loopback_named_by(pattern));
  }
  consider(localhost_addresses());
  return open;
}

std::vector<std::uint16_t> loopback_ports(const config::Sandbox& settings) {
  std::set<std::uint16_t> ports(settings.host_ports.begin(), settings.host_ports.end());
  for (const config::Entry& entry : settings.domains) {
    const HostPattern pattern = parse_host_pattern(entry.value);
    if (pattern.port != 0 && !loopback_named_by(pattern).empty()) ports.insert(pattern.port);
  }
  std::erase_if(ports, [&](auto port) { return loopback_addresses(settings, port).empty(); });
  return {ports.begin(), ports.end()};
}

bool lists_whole_loopback(const config::Sandbox& settings) {
  return std::ranges::any_of(settings.domains, [&](const config::Entry& entry) {
    const HostPattern pattern = parse_host_pattern(entry.value);
    const auto open = [&](const Address& one) {
      return !find_denial(settings, Target::of(one, 0));
    };
    return pattern.port == 0 && std::ranges::any_of(loopback_named_by(pattern), open);
  });
}

std::size_t fair_share(std::size_t capacity, std::size_t others, std::size_t limit) {
  return std::min(limit, (capacity - std::min(capacity, others) + 1) / 2);
}

}  // namespace odh::egress
