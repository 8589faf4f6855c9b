#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "egress/target.h"

// The network rules. Nothing here touches the network.
namespace odh::egress {

struct Verdict {
  bool allowed = false;
  /// Refused only for want of an entry, so that an approval may still allow it.
  bool unlisted = false;
  std::string rule;    ///< The entry that decided, and where it was written.
  std::string remedy;  ///< Empty if allowed.
};

/// Judges a name or an address as the client gave it. With port 0, an entry for any one port
/// allows, and only an entry for all ports denies.
Verdict judge_host(const config::Sandbox& settings, std::string_view host, std::uint16_t port);
Verdict judge_host(const config::Sandbox& settings, const Target& target);

struct HostFacts {
  Addresses own;
  std::vector<std::uint16_t> forbidden_ports;
};

/// Judges one address of a target that judge_host allowed, or that was `approved`. An approval
/// stands for an entry that names the target exactly.
Verdict judge_address(const config::Sandbox& settings, const Target& target, const Address& address,
                      const HostFacts& facts, bool approved = false);

/// The refusal of a port that odh itself listens on.
Verdict forbidden_port_verdict(std::uint16_t port);

/// The ports of the host's loopback that the settings open one by one, in order.
std::vector<std::uint16_t> loopback_ports(const config::Sandbox& settings);

/// Whether an entry without a port opens a loopback address.
bool lists_whole_loopback(const config::Sandbox& settings);

/// The loopback addresses on which `port` is open: listed ones first, then 127.0.0.1 and ::1.
Addresses loopback_addresses(const config::Sandbox& settings, std::uint16_t port);

/// How many connections a gate may hold while the others hold `others` of `capacity`. It gets half
/// of what they leave, so there is always room for one more run.
std::size_t fair_share(std::size_t capacity, std::size_t others, std::size_t limit);

}  // namespace odh::egress
