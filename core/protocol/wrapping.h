#pragma once

#include <cstdint>
#include <string>

#include "base/system.h"
#include "base/text.h"
#include "protocol/guard_spec.h"

// What takes the guard's place when a backend cannot host it. The shim's channel is its stdin,
// which is the one descriptor that every wrapper passes on. It takes Signal, and sends Ready
// and Exited. On Windows not even that is passed on, so the shim finds an Invitation.
namespace odh::protocol {

inline Strings shim_argv(const std::string& shim, const std::string& private_folder) {
  return kSystem == System::windows ? Strings{shim, "join", private_folder} : Strings{shim};
}

/// Windows: a file in the run's private folder. The shim may be another user, so anyone can open
/// the pipes. It opens all four, and then writes the secret to the first to show that it could
/// read the file.
struct Invitation {
  static constexpr const char* kFile = "invitation";
  Strings pipes;  ///< The channel, stdin, stdout and stderr.
  std::string secret;
  void fields(auto& visit) { visit(pipes, secret); }
};

/// Runner to shim. Descriptors: stdin, stdout and stderr, but for Windows.
struct ShimStart {
  static constexpr std::uint32_t kType = 30;
  Strings argv, env;
  Strings kept_variables;  ///< Taken from the shim's own environment, over those in `env`.
  std::string cwd;
  std::uint64_t signal_mask = 0;
  void fields(auto& visit) { visit(argv, env, kept_variables, cwd, signal_mask); }

  /// In the shim: the command's whole environment.
  Strings environment() const;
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
  std::string private_folder;
  void fields(auto& visit) { visit(mode, start, limits, private_folder); }
};

}  // namespace odh::protocol
