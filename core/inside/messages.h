#pragma once

#include <cstdint>
#include <string>

#include "base/text.h"

// What a stream of the link carries for one command. The helper starts with Ready.
namespace odh::inside {

/// Where every container has the helper. No folder above it could be renamed.
inline constexpr const char* kHelperFolder = "/.odh-bin";
inline constexpr const char* kHelper = "/.odh-bin/odh-inside";

struct Ready {
  static constexpr std::uint32_t kType = 1;
  void fields(auto& /*visit*/) {}
};

struct Resize {
  static constexpr std::uint32_t kType = 2;
  std::uint16_t rows = 0, columns = 0;
  void fields(auto& visit) { visit(rows, columns); }
};

struct Start {
  static constexpr std::uint32_t kType = 3;
  Strings argv;
  std::string folder;
  std::string probe = "none";  ///< As userEnvProbe.
  Strings env;  ///< On top of the probe's. As remoteEnv. An entry without "=" unsets.
  bool terminal = false;
  Resize size;
  void fields(auto& visit) { visit(argv, folder, probe, env, terminal, size); }
};

/// No more follows until Taken, so that a signal never queues behind it. Empty at the end.
struct Input {
  static constexpr std::uint32_t kType = 4;
  std::string bytes;
  void fields(auto& visit) { visit(bytes); }
};

struct Taken {
  static constexpr std::uint32_t kType = 5;
  void fields(auto& /*visit*/) {}
};

struct Signal {
  static constexpr std::uint32_t kType = 6;
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

struct Output {
  static constexpr std::uint32_t kType = 7;
  int stream = 1;
  std::string bytes;
  void fields(auto& visit) { visit(stream, bytes); }
};

struct Exit {
  static constexpr std::uint32_t kType = 8;
  int status = 0;
  void fields(auto& visit) { visit(status); }
};

}  // namespace odh::inside
