#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/locations.h"
#include "checkouts/checkout.h"
#include "compose/project.h"
#include "devcontainer/variables.h"
#include "runtimes/runtime.h"

namespace odh::plans {

/// One source of settings.
struct Layer {
  enum class Kind : std::uint8_t { image, feature, config };
  Kind kind;
  std::string name;  ///< The image or feature as it is written, or the config's path in `folder`.
  Json written;      ///< With its variables as they are written.
};

struct Feature {
  std::string written;  ///< Its reference.
  Json options;         ///< As written.
  std::string folder;   ///< A private copy of its files; "" if they could not be had.
  std::string digest;
  std::string problem;  ///< Why not.
  /// It was not fetched, since even that needs approval: its reference holds a host variable, or is
  /// a URL on this machine or its network.
  bool withheld = false;
};

/// A checkout's environment, from one reading of its files. It is what is reviewed and what starts.
struct Plan {
  checkouts::Checkout checkout;
  std::string config_file;  ///< Absolute, with links as they are.
  devcontainer::Variables variables;
  std::vector<Layer> layers;  ///< Weakest first. The last is the config.
  Json merged;                ///< As the specification merges them, with variables replaced.

  std::optional<compose::Project> compose;
  std::optional<runtimes::Build> build;  ///< Of the config's or the main service's Dockerfile.
  std::string base;                      ///< The image to run, or the one that `build` starts from.
  std::optional<runtimes::Image> base_image;  ///< Nothing while the engine does not have it.
  std::vector<Feature> features;              ///< In the order of installing, with dependencies.

  /// With real paths. The first is the workspace's, unless the config or Compose replaces that.
  std::vector<runtimes::Mount> mounts;
  std::string workspace_folder;  ///< In the container.
  Strings notices;               ///< Settings that odh does not honour.
};

struct Sources {
  const Locations& locations;
  const Environment& env;  ///< The caller's.
  /// May throw Error. A plan without Compose then goes without its base image.
  std::function<runtimes::RuntimePtr(bool for_services)> runtime;
  runtimes::Progress progress;
};

/// The config that `folder` has in a standard location, or "". `chosen` names one of several, by
/// its subfolder of .devcontainer. Throws UsageError if that is needed and empty.
std::string find_config(const std::string& folder, const std::string& chosen);

/// Pulls and builds nothing, and writes nothing in the checkout. Throws UsageError for a bad file.
Plan resolve(const checkouts::Checkout& checkout, const std::string& config_file,
             const Sources& sources);

/// Once the plan is approved: pulls its base image and fetches the features that are missing,
/// without reading the checkout again. True if that changed the plan, which needs reviewing anew.
bool complete(Plan& plan, const Sources& sources);

}  // namespace odh::plans
