#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/environment.h"
#include "config/config.h"
#include "config/srt_glob.h"

namespace odh::config {

/// The file that `config_flag` or else ODH_CONFIG names, made absolute against `cwd`; or "".
std::string named_file(const Environment& env, const std::string& config_flag,
                       const std::string& cwd);

/// Reads the named file, else odh.json or odh.ini in the config folder, else gives the defaults.
/// Then applies srt settings and the variables that override files.
/// Throws UsageError, which starts with "FILE:LINE: " for a fault inside the file.
Config load(const Environment& env, const std::string& config_flag, const std::string& cwd);

/// Its notices, and one more if the sandbox is switched off.
Strings notices_of(const Config& config);

/// `load` for the path of every command. Thread-safe.
class Cache {
 public:
  /// Returns the same pointer while the file's bytes and the variables that matter are the same.
  /// Comparing bytes costs a few system calls, and no timestamp can make the answer stale.
  std::shared_ptr<const Config> get(const Environment& env, const std::string& config_flag,
                                    const std::string& cwd);

 private:
  struct Loaded {
    std::string text;
    Expansions expansions;
    std::shared_ptr<const Config> config;
  };
  std::mutex mutex_;
  std::map<Strings, Loaded> loaded_;
};

}  // namespace odh::config
