#pragma once

#include <string>

#include "cli/command.h"
#include "cli/findings.h"
#include "config/config.h"
#include "plugin_host/host.h"

namespace odh::cli {

/// What every check can look at.
struct Examination {
  const Invocation& invocation;
  const config::Config& config;
  std::string workspace;
  std::string folder;       ///< Where in it an agent would start.
  Environment backend_env;  ///< As `odh run` would hand it to the plugin host here.
  plugin_host::Host& host;
  plugin_host::PluginFiles plugins;
};

// Each says nothing about an agent that is not set up.
void check_opencode(const Examination& at, Findings& found);
void check_claude(const Examination& at, Findings& found);
void check_codex(const Examination& at, Findings& found);

/// Runs every check. One that throws is a failure, and does not stop the others.
Findings run_checks(const Examination& examination);

}  // namespace odh::cli
