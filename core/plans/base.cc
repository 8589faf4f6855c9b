#include "plans/base.h"

#include "base/files.h"
#include "base/path.h"
#include "devcontainer/dockerfile.h"
#include "devcontainer/documents.h"
#include "devcontainer/names.h"
#include "devcontainer/shapes.h"
#include "devcontainer/values.h"
#include "plans/checkout_files.h"

namespace odh::plans {
namespace {

using namespace devcontainer;

std::string beside_config(const Plan& plan, const std::string& written) {
  return absolute_path(plan.variables.replace(written), parent_of(plan.config_file));
}

void take_base_from_build(Plan& plan, const std::string& origin) {
  const runtimes::Build& build = *plan.build;
  const BaseImage base = base_image_of(build.dockerfile, build.arguments, build.target, origin);
  plan.base = base.name;
  plan.base_written = base.written;
}

void settle_dockerfile(Plan& plan, const Json& config) {
  const auto [dockerfile, context] = build_paths_of(config);
  const auto shown = [&](const Json& path, const char* what) {
    return plan.config_file + ":" + std::to_string(path.line()) + ": the " + what + " \"" +
           text_of(path) + "\"";
  };
  const std::string path = beside_config(plan, text_of(dockerfile));
  const auto file = read_within(path, "/", shown(dockerfile, "Dockerfile"));
  if (!file) {
    refuse_at(shown(dockerfile, "Dockerfile"), 0,
              "there is no such file. Its path starts at the folder of devcontainer.json.");
  }
  const std::string folder = text_of(context).empty() ? std::string(parent_of(path))
                                                      : beside_config(plan, text_of(context));
  const Json settings = plan.variables.replace(value_at(config, "build"));
  plan.dockerfile = file->real;
  plan.build = {.context = real_path(folder, shown(context, "context")),
                .dockerfile = file->text,
                .target = text_at(settings, "target"),
                .arguments = variables_at(settings, "args"),
                .cache_from = texts_at(settings, "cacheFrom"),
                .engine_options = texts_at(settings, "options")};
  take_base_from_build(plan, host_variables_in(dockerfile).empty() ? path : text_of(dockerfile));
}

void settle_compose(Plan& plan, const Json& config, const Environment& env,
                    const runtimes::Runtime& runtime) {
  Strings files = texts_at(config, "dockerComposeFile");
  for (std::string& file : files) file = beside_config(plan, file);
  const Json names = plan.variables.replace(picked(config, {"service", "runServices"}));
  plan.compose =
      compose::load(plan.checkout, files, "odh-" + plan.checkout.id, text_at(names, "service"),
                    texts_at(names, "runServices"), env, runtime);
  const std::string service = "the service " + text_at(config, "service");
  plan.build = compose::main_build(*plan.compose);
  if (plan.build) return take_base_from_build(plan, "the Dockerfile of " + service);
  plan.base = text_at(main_service(plan), "image");
  plan.base_written = plan.compose->shown(plan.base);
  if (!is_image_name(plan.base)) {
    refuse_at(plan.config_file, config.at("service").line(),
              printable(service) + " needs a `build`, or an image's name as its `image`.");
  }
}

}  // namespace

void settle_base(Plan& plan, const Environment& env, const runtimes::Runtime* runtime) {
  const Json& config = plan.layers.back().written;
  if (config.find("dockerComposeFile")) {
    settle_compose(plan, config, env, *runtime);
  } else if (!build_paths_of(config).dockerfile.is_null()) {
    settle_dockerfile(plan, config);
  } else {
    plan.base_written = text_at(config, "image");
    plan.base = plan.variables.replace(plan.base_written);
  }
}

Json main_service(const Plan& plan) {
  if (!plan.compose) return {};
  const runtimes::Services& services = plan.compose->services;
  return compose::plain(services.model.at("services").at(services.main));
}

}  // namespace odh::plans
