#include "plans/images.h"

#include "base/path.h"
#include "base/spawn.h"
#include "devcontainer/names.h"
#include "features/cache.h"
#include "plans/flags.h"
#include "plans/turns.h"
#include "plans/user_ids.h"

namespace odh::plans {
namespace {

std::string tag_for(const std::string& kind, const Strings& inputs) {
  std::string listing;
  for (const std::string& input : inputs) listing += input + '\0';
  return "odh-" + kind + ":" + features::hash_of(listing).substr(0, 32);
}

}  // namespace

ImageSteps::ImageSteps(const Plan& plan, const runtimes::Runtime& runtime, bool fresh,
                       const Sources& sources)
    : plan_(plan), runtime_(runtime), fresh_(fresh), sources_(sources) {
  if (!plan.build) {
    image_ = plan.base_image.value();
    name_ = plan.base;
    return;
  }
  runtimes::Build build = *plan.build;
  Strings inputs = build.engine_options;
  const std::string& root = plan.checkout.root;
  inputs.insert(inputs.end(),
                {plan.checkout.project,
                 is_within(build.context, root) ? std::string(relative_to(build.context, root))
                                                : build.context,
                 build.dockerfile, build.target});
  for (const auto& [name, value] : build.arguments) inputs.push_back(name + "=" + value);
  build.tag = name_ = tag_for("build", inputs);
  build.fresh = fresh;
  build.folder = plan.checkout.folder;
  // Only the engine's cache knows which files of the context count, so it is asked each time.
  turn_ = turn_for(name_);
  image_ = runtime.build(build, sources.progress);
}

LockFile ImageSteps::turn_for(const std::string& tag) const {
  return take_turn(sources_.locations, {sources_.engine, tag}, "building the image",
                   sources_.progress);
}

void ImageSteps::install_features(const std::vector<Feature>& list, const features::Users& users) {
  if (list.empty()) return;
  Strings inputs;
  for (const Feature& feature : list) {
    inputs.insert(inputs.end(), {feature.digest, features::install_script(feature, users)});
  }
  extend("features", features::install_steps(list), inputs,
         [&](const std::string& folder) { features::write_context(folder, list, users); });
}

void ImageSteps::align_ids(const std::string& user) {
  const Json argv = id_change_command(user, own_user_id(), own_group_id(), "/etc");
  extend("uid", "RUN " + argv.dump() + "\n", {}, [](const std::string&) {});
}

void ImageSteps::extend(const std::string& kind, const std::string& steps, const Strings& inputs,
                        const std::function<void(const std::string&)>& write_context) {
  const std::string& user = image_.user;
  if (!user.empty() && !devcontainer::is_user_name(user)) {
    throw Error("the image's USER is not a user's name or number. Correct it.");
  }
  const std::string body = user.empty() ? steps : "USER 0\n" + steps + "USER " + user + "\n";
  Strings all = inputs;
  all.insert(all.end(), {image_.id, body});
  const std::string tag = tag_for(kind, all);
  const LockFile turn = turn_for(tag);
  std::optional<runtimes::Image> built = fresh_ ? std::nullopt : runtime_.find_image(tag);
  if (!built) {
    if (runtime_.find_image(name_).value_or(runtimes::Image{}).id != image_.id) {
      throw Error(
          "the base image was replaced while the environment was starting. Start it again.");
    }
    const features::Cache::Stage context(features::Cache::of(sources_.locations));
    write_context(context.path());
    // Without it, a builder would look for the base in a registry, for its own platform.
    const Strings platform = plan_.build ? platform_in(plan_.build->engine_options) : Strings{};
    built = runtime_.build({.tag = tag,
                            .context = context.path(),
                            .dockerfile = "FROM " + name_ + "\n" + body,
                            .engine_options = platform,
                            .fresh = fresh_,
                            .folder = context.path()},
                           sources_.progress);
  }
  image_ = std::move(*built);
  name_ = tag;
}

}  // namespace odh::plans
