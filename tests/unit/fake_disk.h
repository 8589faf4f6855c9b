#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "base/path.h"
#include "base/spelling.h"

namespace odh::testing {

/// Another system's file system, as resolve_path sees it.
struct FakeDisk {
  System system;
  Strings files;                               ///< Their parents are the folders.
  std::map<std::string, std::string> links;    ///< With their targets.
  std::map<std::string, std::string> aliases;  ///< 8.3 names and substituted drives.
  Strings looked_at;

  std::string spelled(const std::string& path) const {
    const std::string key = folded(path, system);
    for (const auto& [alias, real] : aliases) {
      if (folded(alias, system) == key) return real;
    }
    Strings all = files;
    for (const auto& link : links) all.push_back(link.first);
    for (std::string_view known : all) {
      for (;; known = parent_of(known, system)) {
        if (folded(known, system) == key) return std::string(known);
        if (is_root(known, system)) break;
      }
    }
    return "";
  }

  Disk disk() {
    return {[this](const std::string& path) {
              looked_at.push_back(path);
              const std::string real = spelled(path);
              if (real.empty()) return FileType::missing;
              if (links.contains(real)) return FileType::link;
              return contains(files, real) ? FileType::file : FileType::folder;
            },
            [this](const std::string& path) { return std::optional(links.at(path)); },
            [this](const std::string& path) { return spelled(path); }, system};
  }
};

}  // namespace odh::testing
