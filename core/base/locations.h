#pragma once

#include <string>

#include "base/environment.h"

namespace odh {

/// Where one user's odh files live. All paths are absolute; none need exist.
struct Locations {
  std::string home;
  std::string config_dir;  ///< Holds odh.json or odh.ini.
  std::string state_dir;   ///< Holds the token, the database and the control socket.
  std::string data_dir;    ///< Holds the drop-in plugins.
  std::string cache_dir;   ///< Holds each project's tool caches.

  /// From the home folder and the XDG variables, on every system. Throws if there is no home.
  static Locations from(const Environment& env);

  std::string token_file() const { return state_dir + "/access-token"; }
  std::string database_file() const { return state_dir + "/odh.db"; }
  std::string control_socket() const { return state_dir + "/control.sock"; }
  std::string drop_in_dir() const { return data_dir + "/plugins"; }
  bool operator==(const Locations&) const = default;
};

/// What the file name of each of odh's programs ends in.
inline constexpr const char* kProgramSuffix = kSystem == System::windows ? ".exe" : "";

/// Where odh's own programs live: found from the running program, so that an install can move.
struct Install {
  std::string prefix;

  static const Install& current();

  std::string bin_dir() const { return prefix + "/bin"; }
  std::string libexec_dir() const { return prefix + "/libexec/odh"; }
  std::string plugin_dir() const { return prefix + "/lib/odh/plugins"; }
  std::string share_dir() const { return prefix + "/share/odh"; }
};

}  // namespace odh
