#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/denial.h"
#include "base/text.h"
#include "policy/file_rules.h"

namespace odh::protocol {

/// A folder that every sandbox has. The guard keeps its covers there.
inline constexpr const char* kGuardFolder = "/dev/.odh";

/// A mount that hides an existing path or makes it read-only.
struct Cover {
  std::string path;
  bool hidden = false;
  bool by_backend = false;  ///< Already in place; the guard only renews it.
  /// git tracks this file. The cover looks as git last saw it, so that git sees no change.
  bool tracked = false, executable = false;
  std::uint32_t size = 0, modified_s = 0, modified_ns = 0;

  void fields(auto& visit) {
    visit(path, hidden, by_backend, tracked, executable, size, modified_s, modified_ns);
  }
};

/// Zero means no limit.
struct Limits {
  std::int64_t wall_ms = 0, memory_mb = 0, processes = 0;
  bool wall_is_flag = false;  ///< `wall_ms` comes from --timeout, not from the config.

  void fields(auto& visit) { visit(wall_ms, memory_mb, processes, wall_is_flag); }
};

/// Everything that the guard needs to start and confine a command.
struct GuardSpec {
  Strings argv, env;
  std::string cwd;
  policy::FileRules files;
  std::vector<Cover> covers;      ///< Parents first.
  Strings unix_sockets;           ///< Host sockets, or folders of them, that may be used.
  std::vector<Denial> ssh_lacks;  ///< To report if ssh is run.
  std::uint16_t proxy_port = 0;
  std::vector<std::uint16_t> host_ports;
  bool exposes_ports = false;
  bool scoped = false;
  Limits limits;
  Strings without;  ///< Kernel features to do without, as on a host that lacks them.

  void fields(auto& visit) {
    visit(argv, env, cwd, files, covers, unix_sockets, ssh_lacks, proxy_port, host_ports,
          exposes_ports, scoped, limits, without);
  }
};

}  // namespace odh::protocol
