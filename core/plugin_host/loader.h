#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "plugin_host/instance.h"
#include "plugin_host/plugin_file.h"

namespace odh::plugin_host {

/// All that an instance of a plugin depends on.
struct Recipe {
  const PluginFile& file;
  std::string settings;  ///< Its `plugin.NAME` section.
  ProgramSearch search;
  std::int64_t profile_changed_ns = 0;

  std::string key() const;
  /// An edited profile has to pass the probe again.
  std::string probe_key() const { return key() + std::to_string(profile_changed_ns); }
};

/// Loads inspected plugins into this process and keeps their instances. Thread-safe.
class Loader {
 public:
  explicit Loader(Install install) : install_(std::move(install)) {}

  /// The instance for a recipe, made if there is none. Throws Problem.
  std::shared_ptr<const Instance> shared(const Recipe& recipe);
  /// A new one, which has remembered nothing about the machine. It replaces the shared one.
  std::shared_ptr<const Instance> fresh(const Recipe& recipe);

 private:
  const Install install_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Instance>> instances_;
};

}  // namespace odh::plugin_host
