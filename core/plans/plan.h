#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/locations.h"
#include "checkouts/checkout.h"
#include "compose/project.h"
#include "devcontainer/variables.h"
#include "features/feature.h"
#include "features/lockfile.h"
#include "runtimes/runtime.h"

namespace odh::plans {

/// One source of settings.
struct Layer {
  enum class Kind : std::uint8_t { image, feature, mounts, config };
  Kind kind;
  std::string name;  ///< The image or feature as it is written, or the config's path in `folder`.
  Json written;      ///< With its variables as they are written.
  bool is_personal = false;  ///< From the user's config, so not the checkout's to choose.
};

using features::Feature;

/// What the user's config adds.
struct Additions {
  std::string file;
  Json::Object features;
  Strings mounts;
  Strings checkouts;  ///< All that odh knows. An agent may have made a link in any.
};

struct Lockfile {
  std::string path;  ///< Real. "" if the checkout has none, or a link.
  std::string text;
  features::Pins pins;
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
  std::string dockerfile;  ///< The real path of the config's. It may be outside the checkout.
  /// The image to run, or the one that `build` starts from; "" for scratch.
  std::string base;
  std::string base_written;                   ///< The same without any host variable's value.
  std::optional<runtimes::Image> base_image;  ///< Nothing while the engine does not have it.
  std::vector<Feature> features;              ///< In the order of installing, with dependencies.
  /// Of a base that a cluster takes as it is: whether its registry was asked, and never answered.
  bool base_is_current = false, base_is_unseen = false;
  Lockfile lockfile;
  Additions additions;
  std::vector<Feature> personal_features;  ///< Installed after `features`, and none of those.

  /// With real paths. The first is the workspace's, unless the config or Compose replaces that.
  std::vector<runtimes::Mount> mounts;
  std::string workspace_folder;  ///< In the container.
  Strings notices;               ///< Settings that odh does not honour, and features that it lacks.
};

struct Sources {
  const Locations& locations;
  const Environment& env;  ///< The caller's.
  /// May throw Error. A plan without Compose then goes without its base image.
  std::function<runtimes::RuntimePtr(bool for_services)> runtime;
  runtimes::Progress progress;
  bool refresh = false;  ///< Asks features' servers what their tags stand for now.
  Additions additions;
  std::string engine;  ///< Starts that have the same one take turns to pull or build an image.
};

/// The config that `folder` has in a standard location, or "". `chosen` names one of several, by
/// its subfolder of .devcontainer. Throws UsageError if that is needed and empty.
std::string find_config(const std::string& folder, const std::string& chosen);

/// Pulls and builds nothing, and writes nothing in the checkout. Throws UsageError for a bad file.
Plan resolve(const checkouts::Checkout& checkout, const std::string& config_file,
             const Sources& sources);

/// Those whose files could not be had.
std::vector<Feature> missing_features(const Plan& plan);

/// Once the plan is approved: pulls its base image and fetches the features that are missing,
/// without reading the checkout again. True if that changed the plan, which needs reviewing anew,
/// and then completing again: a feature may depend on one that is withheld in turn.
bool complete(Plan& plan, const Sources& sources);

/// The merged configuration with no variable replaced. It serves lifecycle_steps once they are.
Json merged_as_written(const Plan& plan);
/// As the reference CLI prints it, but with host variables left unread.
Json merged_unread(const Plan& plan);

}  // namespace odh::plans
