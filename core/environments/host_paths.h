#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/text.h"

namespace odh::environments {

/// Where some paths led when they were reviewed.
class HostPaths {
 public:
  explicit HostPaths(const Strings& paths);

  /// Throws Error if one now leads elsewhere, or to another folder of the same name.
  void check() const;

 private:
  struct Place {
    std::string real;
    std::uint64_t folder = 0;  ///< Its inode, if it is one.
  };
  static Place place_of(const std::string& path);

  std::map<std::string, Place> places_;
};

}  // namespace odh::environments
