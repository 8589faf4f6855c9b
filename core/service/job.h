#pragma once

#include <map>
#include <string>

#include "base/error.h"
#include "base/locations.h"

// The server as a service manager's job. Nothing here touches the file system.
namespace odh::service {

struct Job {
  Strings argv;
  std::map<std::string, std::string> env;
  Strings withheld;  ///< Variables that are left out of `env`, since they hold a login.
};

/// The server of `program`, with the folders, PATH, engine and proxy that `env` has.
/// `config_file` is one that was named, or "".
Job job_for(const std::string& program, const Environment& env, const std::string& config_file);

inline constexpr const char* kUnit = "opendevhub.service";
inline constexpr const char* kLabel = "dev.opendevhub.odh";
/// In both kinds of file. One without it is not odh's to replace.
inline constexpr const char* kMark = "Written by `odh service install`";

// Both throw Error for text that the format cannot hold.
std::string systemd_unit(const Job& job);
std::string launchd_agent(const Job& job, const std::string& log_file);

}  // namespace odh::service
