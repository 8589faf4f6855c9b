#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.h"
#include "config/config.h"
#include "plugin_host/host.h"

namespace odh::cli {

struct Finding {
  /// Only a failure changes the exit status.
  enum class Status : std::uint8_t { ok, warning, failed };

  std::string name;
  Status status = Status::ok;
  std::string detail, fix;
};
using Findings = std::vector<Finding>;

/// What every check can look at.
struct Examination {
  const Invocation& invocation;
  const config::Config& config;
  std::string workspace;
  Environment backend_env;  ///< As `odh run` would hand it to the plugin host here.
  plugin_host::Host& host;
  plugin_host::PluginFiles plugins;
};

/// Runs every check. One that throws is a failure, and does not stop the others.
Findings run_checks(const Examination& examination);

}  // namespace odh::cli
