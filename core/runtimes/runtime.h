#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace odh::config {
struct Config;
}
namespace odh::plugin_host {
class Host;
}

// The core's view of odh.runtime/1. sdk/include/odh/runtime.h states the contract.
namespace odh::runtimes {

using Variables = std::map<std::string, std::string>;

/// For a call that may take long.
struct Progress {
  std::function<void(std::string_view text)> say = [](std::string_view) {};  ///< Hostile text.
  std::stop_token stop;
};

struct Image {
  std::string id;  ///< Names exactly this image, whatever its tag names later.
  std::string user;
  Variables labels, env;
  Strings entrypoint, command;
};

struct Build {
  std::string tag;
  std::string context;     ///< A real path.
  std::string dockerfile;  ///< Its text.
  std::string target;
  Variables arguments, labels;
  Strings cache_from, engine_options;
  bool fresh = false;  ///< Without the cache.
  std::string folder;  ///< Where relative paths in `engine_options` start.
};

struct Mount {
  /// "bind", with a real path as its source, "volume" or "tmpfs"; away, also "own" or "copy".
  std::string type;
  std::string source, target;
  Strings options;  ///< The other fields of the mount, such as "readonly".
};

/// Several services, of which the workload describes additions to one.
struct Services {
  Json model;  ///< From Runtime::resolve_services. It refers to no file that is read for settings.
  std::string main;
  Strings started;  ///< Empty for all.
  Variables env;    ///< What the model's secrets read. Each name starts with ODH_SECRET_.
};

struct Workload {
  std::string name;  ///< Unique to the environment. All that the runtime makes is found by it.
  Variables labels;
  std::string image, user;
  std::string remote_user;  ///< Who must be able to write the mounted files, as their owner can.
  Variables env;
  Strings entrypoint, command;  ///< The image's, or the service's, if both are empty.
  std::vector<Mount> mounts;    ///< They replace those of the service that have the same target.
  Strings ports, capabilities, security_options, engine_arguments;
  bool privileged = false, init = false;
  Json requirements;  ///< As hostRequirements in devcontainer.json.
  std::optional<Services> services;
  std::string folder;  ///< Where relative paths in `engine_arguments` start.
};

/// A workload's main container.
struct Container {
  std::string name, id;  ///< The workload's, and the runtime's own.
  std::string state;     ///< "starting", "running" or "stopped".
  std::string detail;    ///< Why it is not running, if the runtime knows.
  std::string started;   ///< Differs for each start.
  std::string user;
  Variables labels, env;
};

struct ServiceFiles {
  std::string name;    ///< The workload's.
  std::string folder;  ///< Where relative paths start.
  Strings files;
};

/// Where a cluster's calls go.
struct Location {
  std::string place;     ///< In full, and for people.
  std::string registry;  ///< Starts the names of the images that are pushed for it. May be "".
};

/// Thread-safe, but calls that change the same workload must not overlap. Each function throws
/// Error with the cause and the remedy.
class Runtime {
 public:
  virtual ~Runtime() = default;

  virtual const std::string& name() const = 0;
  /// Whether it makes `remote_user` the owner of the user's files, so that no id needs changing.
  virtual bool maps_user() const = 0;
  /// Whether its containers share no file with this machine. Then it refuses a "bind" mount, and
  /// takes "copy": a read-only copy of the folder that is the source.
  virtual bool is_remote() const { return is_cluster(); }
  /// Whether it also has no images but those of registries, and may replace a container at any
  /// time.
  virtual bool is_cluster() const { return false; }
  /// A cluster's. It contacts nothing, but may run a program.
  virtual Location locate() const { return {}; }
  /// A cluster's: the engine of this machine, which builds and pushes for it.
  virtual std::shared_ptr<const Runtime> builder() const { return nullptr; }

  /// Never uses the network.
  virtual std::optional<Image> find_image(const std::string& reference) const = 0;
  virtual Image pull(const std::string& reference, const Progress& progress) const = 0;
  virtual Image build(const Build& build, const Progress& progress) const = 0;
  /// Pushes an image that it has as REPOSITORY:TAG. Returns REPOSITORY@DIGEST.
  virtual std::string push(const std::string& /*image*/, const std::string& /*reference*/,
                           const Progress& /*progress*/) const {
    throw Error("the runtime " + name() + " cannot push images");
  }
  /// The Compose model of these files, with every profile and with each `$` doubled. The files can
  /// read no variable. It starts nothing.
  virtual Json resolve_services(const ServiceFiles& files) const = 0;

  /// Creates and starts it. If that fails, no container of it is left.
  virtual Container create(const Workload& workload, const Progress& progress) const = 0;
  virtual Container start(const std::string& name, const Progress& progress) const = 0;
  virtual void stop(const std::string& name, const Progress& progress) const = 0;
  /// Keeps volumes unless `with_data`, which takes those that only this workload has.
  virtual void remove(const std::string& name, bool with_data, const Progress& progress) const = 0;

  virtual std::optional<Container> inspect(const std::string& name) const = 0;
  virtual std::vector<Container> list() const = 0;
  /// Names each workload that may have changed, after "" once it is listening. Returns when
  /// stopped, and throws if the engine goes away.
  virtual void watch(const std::function<void(const std::string& name)>& changed,
                     const std::stop_token& stop) const = 0;
  /// What the workload's own processes print.
  virtual void logs(const std::string& name, bool follow, const Progress& progress) const = 0;

  struct Exec {
    Strings argv;
    std::string user;
    int in = -1, out = -1, err = -1;  ///< Borrowed; -1 is none.
    bool terminal = false;
  };
  /// Runs a program in the main container until it ends or is stopped. Returns its status. Stopping
  /// closes its streams, and gives 137.
  virtual int exec(const std::string& name, const Exec& exec,
                   const std::stop_token& stop) const = 0;
};
using RuntimePtr = std::shared_ptr<const Runtime>;

/// The runtime that `plugins.runtime` names, or the best that works. With `for_services`, one that
/// runs Compose models on the same engine. `env` must have no workspace's folder on its PATH.
/// Throws Error with each reason and fix.
RuntimePtr select(plugin_host::Host& host, const config::Config& config, const Environment& env,
                  bool for_services);

/// The cluster at `place` of the plugin with this name. It contacts nobody.
RuntimePtr cluster_at(plugin_host::Host& host, const config::Config& config, Environment env,
                      const std::string& plugin, const std::string& place,
                      bool for_services = false);

}  // namespace odh::runtimes
