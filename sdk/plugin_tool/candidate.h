#pragma once

#include <string>

#include "plugin_host/inspection.h"

namespace odh::plugin_tool {

/// A plugin under examination. Its file is read once, so what was checked is what gets installed.
struct Candidate {
  std::string bytes;
  plugin_host::Inspection about;
  std::string settings = "{}";  ///< Its `plugin.NAME` section.
  std::string subject{};        ///< What a suite tells its checks.

  /// Inspects the file in a child process. Throws Error only if it cannot be read.
  static Candidate read(const std::string& path);
};

}  // namespace odh::plugin_tool
