#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/text.h"
#include "base/wire.h"
#include "protocol/guard_spec.h"
#include "protocol/wrapping.h"

// What the runner (`odh run`), the server and the guard say to each other. The runner sits in the
// middle and relays; a guard that outlives it takes over its connection to the server.
namespace odh::protocol {

inline constexpr int kSetupFailed = 125;
inline constexpr int kTimedOut = 124;
inline constexpr std::int64_t kGraceMs = 2000;  ///< From SIGTERM to SIGKILL, after the wall time.
inline constexpr std::size_t kMaxDenials = 100;

/// Runner to server, first. A server with another identity hangs up, and a private one answers.
/// A server with no Guess echoes it, to show that it is awake.
struct Hello {
  static constexpr std::uint32_t kType = 1;
  std::string identity;
  void fields(auto& visit) { visit(identity); }
};

struct Request {
  static constexpr std::uint32_t kType = 2;
  Strings argv, env;
  std::string cwd, config, backend, workspace, scope, terminal;
  std::int64_t timeout_ms = 0;
  std::uint32_t pid = 0;    ///< The runner's.
  bool second_try = false;  ///< The last launch failed: trust nothing that was remembered.
  /// The socket of an agent's own server, which then sets the terms. No other server is asked.
  std::string agent;
  bool of_agent = false;          ///< odh chose its scope.
  bool never_unconfined = false;  ///< It has left another sandbox for odh's.
  bool by_shell = false;          ///< argv[0] stands for whichever shell the agent's user chose.
  std::string mcp_server;         ///< The name of the one that this is.
  Strings declared;  ///< Variables for the command alone, which play no part in its policy.
  void fields(auto& visit) {
    visit(argv, env, cwd, config, backend, workspace, scope, terminal, timeout_ms, pid, second_try,
          agent, of_agent, never_unconfined, by_shell, mcp_server, declared);
  }
};

/// The program that builds a sandbox and starts the guard in it.
struct Launcher {
  Strings argv, env, files;
  bool operator==(const Launcher&) const = default;
  void fields(auto& visit) { visit(argv, env, files); }
};

/// Server to runner, before the plan: the launcher that the last such request got. The runner
/// starts it while the server works, and its guard does nothing until it gets Start.
/// Descriptors: the namespaces to enter, if any.
struct Guess {
  static constexpr std::uint32_t kType = 17;
  Launcher launcher;
  void fields(auto& visit) { visit(launcher); }
};

/// Server to runner. Descriptors: the workspace's lock, the ledger of sockets, and then the
/// namespaces to enter, if any.
struct Plan {
  static constexpr std::uint32_t kType = 3;
  std::string backend;
  Launcher launcher;       ///< Empty if the guess was right.
  std::string guard_spec;  ///< An encoded GuardSpec, which the runner only passes on.
  Strings notices;
  /// Set if the backend hosts no guard. Then there are no descriptors, and no `guard_spec`.
  Wrapping wrapping;
  Strings unenforced;  ///< What the policy asks for, and the run does without.
  void fields(auto& visit) { visit(backend, launcher, guard_spec, notices, wrapping, unenforced); }
};

/// Server to runner, in place of a plan.
struct Refusal {
  static constexpr std::uint32_t kType = 4;
  std::string reason;
  bool run_unconfined = false;
  std::int64_t wall_ms = 0;
  void fields(auto& visit) { visit(reason, run_unconfined, wall_ms); }
};

/// Runner to guard. Descriptors: stdin, stdout, stderr, the lock and the ledger.
struct Start {
  static constexpr std::uint32_t kType = 5;
  std::string guard_spec;
  std::uint64_t signal_mask = 0;
  void fields(auto& visit) { visit(guard_spec, signal_mask); }
};

/// Guard to server: the command is confined and about to start. Descriptors: the network
/// namespace, the proxy's listener, one listener for each host port, and the dialer if any.
struct Ready {
  static constexpr std::uint32_t kType = 6;
  void fields(auto&) {}
};

/// Guard to server: it cannot go on. Before Ready, that means that the command did not run.
struct Failed {
  static constexpr std::uint32_t kType = 7;
  std::string reason;
  void fields(auto& visit) { visit(reason); }
};

/// Guard to server.
struct Denied {
  static constexpr std::uint32_t kType = 8;
  Denial denial;
  bool urgent = false;  ///< Worth a note even if the command succeeds.
  void fields(auto& visit) { visit(denial, urgent); }
};

/// Guard to server: the command tried to connect past the proxy. The server decides what that
/// means.
struct Dialled {
  static constexpr std::uint32_t kType = 9;
  std::string address;
  std::uint16_t port = 0;
  bool loopback = false;
  void fields(auto& visit) { visit(address, port, loopback); }
};

/// Runner to guard: pass this signal on. Guard to runner: the command stopped on this signal.
struct Signal {
  static constexpr std::uint32_t kType = 10;
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

/// Guard to server. Unless it `lingers`, no process of the run is left.
struct Exited {
  static constexpr std::uint32_t kType = 11;
  std::string outcome = "exited";
  int status = 0;
  bool lingers = false;
  bool network_unused = false;  ///< Nothing of this run remains in its network namespace.
  void fields(auto& visit) { visit(outcome, status, lingers, network_unused); }
};

/// Server to runner: the run is in the log, with these denials.
struct Recorded {
  static constexpr std::uint32_t kType = 12;
  std::vector<Denial> denials;
  std::string setup_failure;  ///< Set if the status has turned out to be the backend's own.
  void fields(auto& visit) { visit(denials, setup_failure); }
};

/// Runner to guard, with the connection to the server as its descriptor.
struct Handover {
  static constexpr std::uint32_t kType = 13;
  void fields(auto&) {}
};

/// Server to guard: the host has made files that a pattern hides.
struct Hide {
  static constexpr std::uint32_t kType = 14;
  Strings paths;
  void fields(auto& visit) { visit(paths); }
};

/// To a scope's server, which sends it to each guard and echoes it once all have gone.
struct EndScope {
  static constexpr std::uint32_t kType = 15;
  std::string name;
  void fields(auto& visit) { visit(name); }
};

/// Server to runner: a line for stderr.
struct Notice {
  static constexpr std::uint32_t kType = 16;
  std::string text;
  void fields(auto& visit) { visit(text); }
};

/// Runner to guard, in answer to a stop. The guard reports no other stop until it has this.
struct Resumed {
  static constexpr std::uint32_t kType = 19;
  bool had_stopped = false;  ///< The runner stopped too, so the command should go on with it.
  void fields(auto& visit) { visit(had_stopped); }
};

/// Guard to runner: a shell in the sandbox gives the terminal back to the runner's group.
struct ReturnTerminal {
  static constexpr std::uint32_t kType = 18;
  void fields(auto&) {}
};

}  // namespace odh::protocol
