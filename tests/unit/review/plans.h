#pragma once

#include <gmock/gmock.h>

#include "plans/layers.h"
#include "review/effects.h"
#include "scratch.h"

namespace odh::testing {

/// Plans for a checkout at ~/repo, put together without an engine.
class PlanTest : public ::testing::Test {
 protected:
  PlanTest() {
    env.set("HOME", scratch.path("home"));
    make_folders(folder);
  }

  std::string write(const std::string& name, const std::string& text = "") const {
    make_folders(std::string(parent_of(join_path(folder, name))));
    replace_file(join_path(folder, name), text);
    return join_path(folder, name);
  }
  void link(const std::string& name, const std::string& target) const {
    std::filesystem::remove_all(join_path(folder, name));
    std::filesystem::create_symlink(target, join_path(folder, name));
  }

  plans::Plan plan_of(const std::string& config) const {
    plans::Plan plan;
    plan.checkout = {folder, folder, folder, "0"};
    plan.config_file = folder + "/.devcontainer/devcontainer.json";
    plan.variables = {env, folder, "", "id"};
    plan.variables.container_folder =
        plans::container_folder(plan.checkout, parse_json(config), plan.variables);
    plan.layers = layers;
    plan.layers.push_back({plans::Layer::Kind::config, "devcontainer.json", parse_json(config)});
    plan.mounts = {{"bind", folder, plans::usual_mount_point(plan.checkout)}};
    plan.build = build;
    plan.dockerfile = dockerfile;
    return plan;
  }
  /// The plan has a build from here on.
  void use_dockerfile(const std::string& text,
                      const std::string& name = ".devcontainer/Dockerfile") {
    dockerfile = resolve_path(write(name, text)).real;
    build = {.context = std::string(parent_of(dockerfile)), .dockerfile = text};
  }

  Strings effects(const plans::Plan& plan) const {
    Strings texts;
    for (const auto& change : review::examine(plan, config).changes) texts.push_back(change.text());
    return texts;
  }
  Strings effects(const std::string& written) const { return effects(plan_of(written)); }
  std::string refusal(const std::string& written) const {
    try {
      effects(written);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "it was not refused";
  }

  Scratch scratch;
  std::string folder = scratch.path("home/repo");
  Environment env;
  config::Config config;
  std::vector<plans::Layer> layers;
  std::optional<runtimes::Build> build;
  std::string dockerfile;
};

}  // namespace odh::testing
