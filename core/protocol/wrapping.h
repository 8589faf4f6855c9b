#pragma once

#include <cstdint>
#include <string>

#include "base/text.h"
#include "protocol/guard_spec.h"

// What takes the guard's place when a backend cannot host it. The shim's channel is its stdin,
// which is the one descriptor that every wrapper passes on. It takes Signal, and sends Ready
// and Exited.
namespace odh::protocol {

/// Runner to shim. Descriptors: stdin, stdout and stderr.
struct ShimStart {
  static constexpr std::uint32_t kType = 30;
  Strings argv, env;
  Strings kept_variables;  ///< Taken from the shim's own environment, over those in `env`.
  std::string cwd;
  std::uint64_t signal_mask = 0;
  void fields(auto& visit) { visit(argv, env, kept_variables, cwd, signal_mask); }
};

/// Runner to shim: pass this signal to every process of the command.
struct SignalAll {
  static constexpr std::uint32_t kType = 31;
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

struct Wrapping {
  enum class Mode : std::uint8_t {
    none,
    shim_inside,   ///< The launcher starts the shim, which starts the command.
    shim_outside,  ///< For a profile: the shim starts the backend, which starts the command.
  };
  Mode mode = Mode::none;
  ShimStart start;
  Limits limits;
  void fields(auto& visit) { visit(mode, start, limits); }
};

}  // namespace odh::protocol
