#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checkouts/checkout.h"
#include "compose/host_path.h"
#include "runtimes/runtime.h"

namespace odh::compose {

/// A checkout's Compose files, from one reading.
struct Project {
  struct File {
    std::string path, text;  ///< The path is as HostPath::shown.
  };
  Strings named;            ///< The files that were asked for, in their order, as they are shown.
  std::vector<File> files;  ///< Included and extended ones too.
  std::vector<HostPath> paths;
  /// The names that are asked for, whether or not they are set. With each is the env_file that
  /// does, or "Compose".
  std::set<std::pair<std::string, std::string>> host_variables;
  /// By file, such as .env, the variables that the files took from it. It may hold secrets.
  std::map<std::string, runtimes::Variables> file_variables;
  runtimes::Variables masks;  ///< For each text that has a host variable's value, its shown form.
  /// The model to start, with real paths and its Dockerfiles inline. It may hold secrets. As in
  /// a Compose file, "$" is doubled in it.
  runtimes::Services services;

  /// Remembers a text's mask, if it needs one, and returns its real form.
  std::string keep(const Text& text);
  /// A text of the plain model, without any host variable's value.
  std::string shown(const std::string& text) const;
};

/// `files` are absolute; none means those that COMPOSE_FILE names in the folder's .env. `name` is
/// the workload's. Throws UsageError for a bad or missing file, or an unknown service.
Project load(const checkouts::Checkout& checkout, const Strings& files, const std::string& name,
             const std::string& main, const Strings& started, const Environment& env,
             const runtimes::Runtime& runtime);

/// A model with each "$" once.
Json plain(Json model);

/// Throws UsageError if a build has a text that would add a field to the builder's flag for it.
void require_plain_builds(const Json& model);

/// The main service's own build, if it has one. Its tag is empty.
std::optional<runtimes::Build> main_build(const Project& project);
/// A notice for each of its settings that main_build leaves out.
Strings ignored_build_settings(const Project& project);

/// The bind sources that Compose would have the engine make, if they are missing.
Strings folders_to_make(const Json& written);

/// Every service's bind mounts, by service. A volume that binds a folder counts as one.
std::map<std::string, std::vector<runtimes::Mount>> binds_of(const Json& written);

}  // namespace odh::compose
