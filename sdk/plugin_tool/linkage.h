#pragma once

#include <string_view>

#include "base/text.h"

namespace odh::plugin_tool {

/// How a shared library was linked.
struct Linkage {
  Strings exports;
  std::string run_path;
  bool binds_now = false;
  bool read_only_relocations = false;
};

/// Reads the file's tables without running any of it. Throws Error if they are damaged.
Linkage read_linkage(std::string_view bytes);

}  // namespace odh::plugin_tool
