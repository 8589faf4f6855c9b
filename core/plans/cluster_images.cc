#include "plans/cluster_images.h"

#include "base/files.h"
#include "features/remote.h"
#include "plans/turns.h"
#include "plugin_host/host.h"
#include "runtimes/descriptions.h"

namespace odh::plans {
namespace {

features::Cache cache_of(const Sources& sources) {
  return features::Cache(sources.locations.cache_dir + "/images");
}

}  // namespace

bool is_built(const Plan& plan) {
  return plan.build || !plan.features.empty() || !plan.personal_features.empty();
}

runtimes::RuntimePtr engine_for(const Plan& plan, const runtimes::RuntimePtr& runtime) {
  if (!runtime->is_cluster()) return runtime;
  return is_built(plan) ? runtime->builder() : nullptr;
}

std::optional<runtimes::Image> remembered_base(const Plan& plan, const Sources& sources) {
  constexpr std::size_t kLongest = 32 << 20;
  const auto entry = cache_of(sources).find(plan.base);
  const auto text =
      entry ? read_file(entry->folder + features::kImageFile, kLongest) : std::nullopt;
  if (!text) return std::nullopt;
  runtimes::Image image = runtimes::image_from(parse_json(*text));
  image.id = features::parse_image(plan.base).place + "@" + entry->digest;
  return image;
}

bool look_up_base(Plan& plan, const Sources& sources) {
  const features::Remote remote{
      cache_of(sources), plugin_host::without_path_entries_in(sources.env, plan.checkout.root),
      sources.progress.stop};
  const std::string before = plan.base_image.value_or(runtimes::Image{}).id;
  const std::string problem = remote.fetch_image(plan.base);
  plan.base_is_current = true;
  plan.base_image = remembered_base(plan, sources);
  plan.base_is_unseen = !plan.base_image;
  // The cluster may reach a registry, or have a login, that this machine does not.
  if (plan.base_is_unseen) plan.base_image = runtimes::Image{plan.base};
  if (!problem.empty()) {
    sources.progress.say(
        plan.base_written + ": " + problem + "\n" +
        (plan.base_is_unseen
             ? "It runs by that name, without the settings of its devcontainer.metadata label.\n"
             : "It runs as it was last seen.\n"));
  }
  return plan.base_image.value().id != before;
}

std::string repository_for(const runtimes::Runtime& cluster) {
  std::string registry = cluster.locate().registry;
  while (registry.ends_with('/')) registry.pop_back();
  if (!registry.empty()) return registry + "/odh";
  throw UsageError(
      "its image has a Dockerfile or features, so it is built here and pushed. Set plugin." +
      cluster.name() +
      ".registry in your config to one that you can push to and the cluster can pull from.");
}

std::string publish(const runtimes::Image& image, const runtimes::Runtime& engine,
                    const runtimes::Runtime& cluster, const Sources& sources) {
  const std::string name =
      repository_for(cluster) + ":" + image.id.substr(image.id.find(':') + 1, 32);
  const LockFile turn =
      take_turn(sources.locations, {"push", name}, "pushing the image", sources.progress);
  sources.progress.say("Pushing " + name + "\n");
  return engine.push(image.id, name, sources.progress);
}

}  // namespace odh::plans
