#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

// What the host and the keeper of a container's OpenCode tell each other.
namespace odh::inside {

/// Writable, and the same folder in every container that an environment has.
inline constexpr const char* kAgentFolder = "/.odh-agent";

/// One of the host's builds of OpenCode.
struct Offer {
  std::string program;  ///< Where the container sees it, once it is `present`.
  std::string loader;   ///< "" if it is static.
  bool present = false;
  void fields(auto& visit) { visit(program, loader, present); }
};

/// The input of `odh-inside launch`.
struct Order {
  std::vector<Offer> offers;
  std::string no_offer_because;
  Strings keys;        ///< As NAME=value.
  std::string config;  ///< For OpenCode, as JSON.
  bool restart = false;
  void fields(auto& visit) { visit(offers, no_offer_because, keys, config, restart); }
};

/// Its exit status. With `missing` it prints why, and with `wants_copy` an offer's program.
enum class Launched : std::uint8_t { started = 0, runs = 10, runs_otherwise, missing, wants_copy };

/// Opens a stream, on which the helper sends the AgentStatus now and at every change.
struct FollowAgent {
  static constexpr std::uint32_t kType = 30;
  void fields(auto& /*visit*/) {}
};

struct AgentStatus {
  static constexpr std::uint32_t kType = 31;
  std::string state = "off";  ///< Or "starting", "listening", "missing", "failed".
  std::string detail;
  std::string source;  ///< "image" or "host", if there is a program.
  std::uint16_t port = 0;
  std::string password;        ///< New for each process.
  std::uint64_t settings = 0;  ///< Differs for other keys or another config.
  void fields(auto& visit) { visit(state, detail, source, port, password, settings); }
};

}  // namespace odh::inside
