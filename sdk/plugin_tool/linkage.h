#pragma once

#include <string_view>

#include "base/text.h"

namespace odh::plugin_tool {

/// How a shared library was linked.
struct Linkage {
  Strings exports;
  std::string run_path;
  std::string hardening;  ///< The linker's options that a plugin should have on this system.
  bool hardened = false;
};

/// Reads the file's tables without running any of it. Throws Error if they are damaged.
Linkage read_linkage(std::string_view bytes);

}  // namespace odh::plugin_tool
