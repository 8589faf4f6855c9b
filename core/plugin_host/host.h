#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "base/locations.h"
#include "config/config.h"
#include "plugin_host/loader.h"
#include "plugin_host/memory.h"
#include "plugin_host/plugin_file.h"
#include "plugin_host/sandbox_backend.h"

namespace odh::plugin_host {

/// Why a backend that works will not do; empty if it will.
using Objection = std::function<std::string(const SandboxBackend&)>;

/// A runtime plugin that works.
struct ChosenRuntime {
  std::shared_ptr<const Instance> instance;
  Strings traits;
};

/// Finds, checks and loads plugins. Thread-safe, and does nothing until it is asked. Every call
/// sees the plugin folders as they are now. Plugins look for their programs on the PATH of the
/// Environment that a call is given: see `without_path_entries_in`.
class Host {
 public:
  explicit Host(Locations locations, const Install& install = Install::current());

  /// For {"auto"}, the working backend of the highest priority; otherwise the first of `names`
  /// that is installed and works; either way, one that meets no `objection`.
  /// Loads only the plugins that it has to probe, and the one chosen.
  /// Throws Error with every reason and fix if none works, or if a name's file is faulty.
  std::shared_ptr<const SandboxBackend> select_sandbox(const config::Config& config,
                                                       const Strings& names, const Environment& env,
                                                       const Objection& objection = {});

  /// The engine, or the companion, that `plugins.runtime` names. If it names none of that role, the
  /// working one of the highest priority. Loads and throws as `select_sandbox` does.
  ChosenRuntime select_runtime(const config::Config& config, const Environment& env,
                               bool companion);

  /// A named plugin that offers `interface`, an id from abi_checks.cc. Throws Error.
  std::shared_ptr<const Instance> open(const config::Config& config, const std::string& name,
                                       std::string_view interface, const Environment& env);

  /// Every plugin file, with a new probe of each sandbox backend and runtime.
  PluginFiles list(const config::Config& config, const Environment& env);

  /// Makes the next selection probe again, in every process of this user.
  void forget_probes() { memory_.forget_probes(); }
  /// Gives files that failed to load another try, although they have not changed.
  void forget_failures() { memory_.forget_failures(); }

 private:
  template <class Choose>
  auto choose_from_files(const config::Config& config, Choose choose);
  std::shared_ptr<const SandboxBackend> working_backend(const Recipe& recipe,
                                                        const Objection& objection,
                                                        Strings& reasons);
  Probe probe(const Recipe& recipe);
  /// A remembered result will do unless `anew`.
  Probe probe_runtime(const Recipe& recipe, const Environment& env, bool anew);

  const Locations locations_;
  const Install install_;
  Memory memory_;
  Loader loader_;
};

/// `env` less the PATH entries inside `folder`. A backend's program runs unconfined, so it must
/// not come from a workspace's .venv/bin or node_modules/.bin, where a sandbox can plant one.
/// A plugin's own variable, such as SRT_PATH, is then refused too if it leads there.
Environment without_path_entries_in(Environment env, const std::string& folder);

}  // namespace odh::plugin_host
