#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "config/config.h"

// Which ports are forwarded, and where they may land. Pure functions.
namespace odh::ports {

using PortSet = std::set<std::uint16_t>;

inline constexpr std::size_t kMostForwarded = 64;

struct Wish {
  std::string host;  ///< A name that the container resolves; "" is its loopback.
  std::uint16_t port = 0;
  std::string label;
  bool exact = false;  ///< requireLocalPort.
  bool https = false;
  std::string problem;  ///< Why it cannot be granted anywhere.
};

/// With the attributes that the merged devcontainer settings give it.
Wish wish_for(const Json& settings, const std::string& host, std::uint16_t port);

/// For each of `forwardPorts`, up to kMostForwarded, and one with a problem for all beyond that.
std::vector<Wish> wishes_of(const Json& settings);

/// The ports on which the user expects something other than a container: those that odh may have
/// at another time too, and those that are opened to any container or sandbox.
PortSet reserved_ports(const config::Config& config, std::uint16_t dashboard);

/// The local ports to try, in order. It leaves `others`, which the same container wants, to them.
std::vector<std::uint16_t> candidates(const Wish& wish, const PortSet& reserved,
                                      const PortSet& others);

}  // namespace odh::ports
