#pragma once

#include <filesystem>
#include <string>

#include "base/files.h"

namespace odh::inside {

/// A name that is the same for all who have this process's loopback, and for nobody else.
inline std::string own_network() {
  return read_file("/proc/sys/kernel/random/boot_id", 100).value_or("") +
         std::filesystem::read_symlink("/proc/self/ns/net").string();
}

}  // namespace odh::inside
