#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"

// The core's view of odh.sandbox/1. sdk/include/odh/sandbox.h states the contract in full.
namespace odh::plugin_host {

/// What a command sees at one path, and below it unless a longer path says otherwise.
struct PathRule {
  enum class Access : std::uint8_t { hidden, read, write };
  enum class Kind : std::uint8_t { folder, file, link };

  std::string path;
  Access access = Access::hidden;
  Kind kind = Kind::folder;
  std::string source;  ///< The host path shown here, if not `path`. For a link, its target.

  bool operator==(const PathRule&) const = default;
};

struct SandboxRequest {
  std::vector<PathRule> paths;  ///< Parents first. Whatever no rule covers is absent.
  Strings argv;                 ///< The sandbox's first process. It inherits descriptor 3.
  std::string terminal;         ///< The caller's terminal device, or empty.
  std::uint32_t uid = 0, gid = 0;
  bool network_ready = false;  ///< The launcher starts in a private network namespace: keep it.
  // For wrappers: backends that do not host the guard.
  std::string workspace, private_folder, shell, command;
  Strings env, domains, denied_domains;
  std::uint16_t proxy_port = 0;
  std::uint32_t caller_pid = 0;
};

struct LaunchPlan {
  Strings argv, env;
  Strings files;  ///< Contents that the launcher finds open as descriptors 4, 5, ...
  std::map<std::string, std::string> private_files;  ///< Contents by plain name.
  std::uint16_t inner_proxy_port = 0;
  Strings kept_variables;
  std::uint16_t first_proxy_port = 1, last_proxy_port = UINT16_MAX;
  Strings setup;
  std::string setup_input;
  std::vector<Strings> teardown;
};

struct Probe {
  bool works = false;
  std::string detail;  ///< The version found, or why it does not work.
  std::string fix;
  Strings enforces;
};

class SandboxBackend {
 public:
  virtual ~SandboxBackend() = default;
  virtual const std::string& name() const = 0;
  /// What its last probe said that it enforces: the ODH_ENFORCES_ names.
  virtual const Strings& enforces() const = 0;
  /// Really starts a sandbox. A plugin's failure is a result here, not an exception.
  virtual Probe probe() const = 0;
  /// Has no side effects. Throws Error.
  virtual LaunchPlan plan(const SandboxRequest& request) const = 0;
};

}  // namespace odh::plugin_host
