#pragma once

#include <string>
#include <vector>

#include "checkouts/checkout.h"
#include "runtimes/runtime.h"

namespace odh::compose {

/// A checkout's Compose files, from one reading.
struct Project {
  struct File {
    std::string path, text;
  };
  std::vector<File> files;  ///< Included and extended ones too.
  Json literal;             ///< The model with its variables as they are written.
  /// The model to start, with real paths and its Dockerfiles inline. It may hold secrets.
  runtimes::Services services;
};

/// `files` are absolute; none means those that COMPOSE_FILE names in the folder's .env. `name` is
/// the workload's. Throws UsageError for a bad or missing file, or an unknown service.
Project load(const checkouts::Checkout& checkout, const Strings& files, const std::string& name,
             const std::string& main, const Strings& started, const Environment& env,
             const runtimes::Runtime& runtime);

/// The main service's own build, if it has one. Its tag is empty.
std::optional<runtimes::Build> main_build(const Project& project);

/// Every service's bind mounts, by service.
std::map<std::string, std::vector<runtimes::Mount>> binds_of(const Json& model);

}  // namespace odh::compose
