#include "plans/plan.h"

#include <algorithm>
#include <climits>

#include "base/path.h"
#include "devcontainer/documents.h"
#include "devcontainer/shapes.h"
#include "devcontainer/values.h"
#include "features/gather.h"
#include "plans/base.h"
#include "plans/checkout_files.h"
#include "plans/cluster_images.h"
#include "plans/layers.h"
#include "plans/turns.h"
#include "plugin_host/host.h"
#include "resolve/digest.h"

namespace odh::plans {
namespace {

using namespace devcontainer;

/// The specification's: the hash of two labels, as 52 digits of base 32. So a volume that has it in
/// its name is the one that other tools use for this checkout.
std::string devcontainer_id(const std::string& folder, const std::string& config_file) {
  const Json labels = Json::Object{{"devcontainer.config_file", config_file},
                                   {"devcontainer.local_folder", folder}};
  std::string digits;
  unsigned pending = 0, bits = 52 * 5 - 256;
  for (const unsigned char byte : odh::resolve::sha256(labels.dump())) {
    pending = pending << 8 | byte;
    for (bits += 8; bits >= 5; bits -= 5) {
      digits += "0123456789abcdefghijklmnopqrstuv"[pending >> (bits - 5) & 31];
    }
  }
  return digits;
}

void gather_features(Plan& plan, const Sources& sources) {
  features::Supply supply{
      .config_file = plan.config_file,
      .folder = plan.checkout.folder,
      .root = plan.checkout.root,
      .pins = plan.lockfile.pins,
      .remote = {features::Cache::of(sources.locations),
                 plugin_host::without_path_entries_in(sources.env, plan.checkout.root),
                 sources.progress.stop},
      .refresh = sources.refresh,
      .approved = plan.features,
      .say = sources.progress.say};
  plan.features = features::gather(plan.layers.back().written, plan.variables, supply);

  // Gathered apart, so that the checkout can neither pin nor reorder them.
  supply.config_file = plan.additions.file;
  supply.pins.clear();
  supply.is_personal = true;
  supply.approved = plan.personal_features;
  plan.personal_features =
      features::gather(Json::Object{{"features", plan.additions.features}}, plan.variables, supply);
  std::erase_if(plan.personal_features, [&](const Feature& own) {
    return !own.folder.empty() &&
           std::ranges::count(plan.features, own.identity, &Feature::identity) > 0;
  });
}

}  // namespace

std::vector<Feature> missing_features(const Plan& plan) {
  std::vector<Feature> missing;
  for (const auto* list : {&plan.features, &plan.personal_features}) {
    std::ranges::copy_if(*list, std::back_inserter(missing),
                         [](const Feature& feature) { return feature.folder.empty(); });
  }
  return missing;
}

Plan resolve(const checkouts::Checkout& checkout, const std::string& config_file,
             const Sources& sources) {
  const auto file = read_within(config_file, checkout.root, config_file);
  if (!file) refuse_at(config_file, 0, "there is no such file, or it is a link to nothing.");
  const Json config = parse_config(file->text, config_file);

  Plan plan{.checkout = checkout, .config_file = config_file, .additions = sources.additions};
  plan.variables = {sources.env, checkout.folder, "",
                    devcontainer_id(checkout.folder, config_file)};
  plan.workspace_folder = container_folder(checkout, config, plan.variables);
  // Each ${containerWorkspaceFolder} repeats it.
  if (plan.workspace_folder.size() >= PATH_MAX) {
    refuse_at(config_file, value_at(config, "workspaceFolder").line(),
              "\"workspaceFolder\" is longer than a path can be. Shorten it.");
  }
  plan.variables.container_folder = plan.workspace_folder;
  check_texts(plan.variables.replace(config), config_file);
  const std::string name = is_within(config_file, checkout.folder)
                               ? std::string(relative_to(config_file, checkout.folder))
                               : config_file;
  plan.layers = {{Layer::Kind::config, name, config}};

  runtimes::RuntimePtr runtime;
  if (config.find("dockerComposeFile")) runtime = sources.runtime(true);
  settle_base(plan, sources.env, runtime.get());
  if (!members_at(config, "features").empty()) {
    plan.lockfile = read_lockfile(config_file, checkout.root);
  }
  gather_features(plan, sources);
  try {
    if (!runtime) runtime = sources.runtime(false);
    runtime = engine_for(plan, runtime);
    if (!plan.base.empty())
      plan.base_image = runtime ? runtime->find_image(plan.base) : remembered_base(plan, sources);
  } catch (const Error&) {
    // A review needs no engine. `complete` asks again, and reports what is wrong.
    plan.base_image.reset();
  }
  settle_layers(plan);
  return plan;
}

bool complete(Plan& plan, const Sources& sources) {
  if (!is_built(plan) && sources.runtime(plan.compose.has_value())->is_cluster()) {
    if (plan.base_is_current || !look_up_base(plan, sources)) return false;
    settle_layers(plan);
    return true;
  }
  const std::vector<Feature> missing = missing_features(plan);
  const bool lacks_image = !plan.base.empty() && !plan.base_image;
  if (missing.empty() && !lacks_image) return false;

  if (!missing.empty()) gather_features(plan, sources);
  for (const Feature& feature : missing_features(plan)) {
    if (std::ranges::count(missing, feature.written, &Feature::written) > 0) {
      throw Error(feature.failure());
    }
  }
  if (lacks_image) {
    const runtimes::RuntimePtr runtime =
        engine_for(plan, sources.runtime(plan.compose.has_value()));
    const LockFile turn = take_turn(sources.locations, {sources.engine, plan.base},
                                    "pulling the image", sources.progress);
    plan.base_image = runtime->find_image(plan.base);
    if (!plan.base_image) plan.base_image = runtime->pull(plan.base, sources.progress);
  }
  settle_layers(plan);
  return true;
}

}  // namespace odh::plans
