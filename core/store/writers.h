#pragma once

#include <string>

namespace odh::store {

/// The file in which each process that works with a database has its Presence.
inline std::string writers_file(const std::string& database) {
  return database + "-writers";
}

}  // namespace odh::store
