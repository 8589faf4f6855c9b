#pragma once

#include <functional>
#include <string>
#include <vector>

#include "devcontainer/variables.h"
#include "features/feature.h"
#include "features/lockfile.h"
#include "features/remote.h"

namespace odh::features {

struct Supply {
  std::string config_file;
  std::string folder, root;  ///< The checkout's.
  Pins pins;
  Remote remote;
  bool refresh = false;      ///< Asks what a tag or URL stands for now, however new the cache is.
  bool is_personal = false;  ///< The user names them, so none is withheld.
  /// From an earlier gathering, since approved. Those that have their files are taken as they are.
  std::vector<Feature> approved;
  std::function<void(std::string_view text)> say;
};

/// A config's features and their dependencies, in the order of installing. One that cannot be
/// fetched is there without its files. Throws UsageError for a bad feature.
std::vector<Feature> gather(const Json& config, const devcontainer::Variables& variables,
                            const Supply& supply);

}  // namespace odh::features
