#pragma once

#include <cstdint>
#include <string>

#include "base/text.h"
#include "base/wire.h"

// What a stream of the link carries for one command or connection. The helper starts with Ready.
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

/// In place of Start. After a good Outcome, and no sooner, the stream is that connection.
struct Dial {
  static constexpr std::uint32_t kType = 20;
  std::string host;  ///< Empty is the loopback.
  std::uint16_t port = 0;
  void fields(auto& visit) { visit(host, port); }
};

/// In place of Start. After a good Outcome, the helper listens on the loopback until the stream
/// closes.
struct Listen {
  static constexpr std::uint32_t kType = 21;
  std::uint16_t port = 0;
  void fields(auto& visit) { visit(port); }
};

/// As Dial, for the next connection to a port of Listen's.
struct Answer {
  static constexpr std::uint32_t kType = 22;
  std::uint16_t port = 0;
  void fields(auto& visit) { visit(port); }
};

struct Outcome {
  static constexpr std::uint32_t kType = 23;
  std::string problem;  ///< Empty if all is well.
  void fields(auto& visit) { visit(problem); }
};

inline void require_success(const Outcome& outcome) {
  constexpr std::size_t kLongest = 500;
  if (!outcome.problem.empty()) throw Error(printable(outcome.problem.substr(0, kLongest)));
}

/// In place of Start. It comes back filled in.
struct Network {
  static constexpr std::uint32_t kType = 24;
  std::string name;  ///< As own_network.
  void fields(auto& visit) { visit(name); }
};

/// In place of Start. The answer is Usage.
struct Measure {
  static constexpr std::uint32_t kType = 25;
  std::string container;  ///< The engine's id.
  void fields(auto& visit) { visit(container); }
};

struct Usage {
  static constexpr std::uint32_t kType = 26;
  std::uint32_t cpu_permille = 0;             ///< Of one core.
  std::int64_t memory = 0, memory_limit = 0;  ///< Bytes. 0 is no limit.
  void fields(auto& visit) { visit(cpu_permille, memory, memory_limit); }
};

/// The bytes that a Channel would send: the type, and the body with its size.
template <class T>
std::string framed(const T& message) {
  return wire::encode(T::kType) + wire::encode(wire::encode(message));
}

}  // namespace odh::inside
