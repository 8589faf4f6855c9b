#pragma once

#include "runtimes/runtime.h"

namespace odh::plans {

/// Has images and no containers. The end-to-end tests use real engines.
struct RecordingRuntime : runtimes::Runtime {
  using Image = runtimes::Image;
  using Container = runtimes::Container;
  using Progress = runtimes::Progress;

  mutable std::map<std::string, Image> images;
  mutable std::vector<runtimes::Build> builds;
  Image pullable;
  runtimes::Variables built_labels;

  std::optional<Image> find_image(const std::string& reference) const override {
    return images.contains(reference) ? std::optional(images.at(reference)) : std::nullopt;
  }
  Image pull(const std::string&, const Progress&) const override { return pullable; }
  Image build(const runtimes::Build& build, const Progress&) const override {
    builds.push_back(build);
    return images[build.tag] = {
               .id = "id of " + build.tag, .labels = built_labels, .command = {"own"}};
  }
  bool maps_user() const override { return false; }

  [[noreturn]] static void unused() { throw Error("a plan does not need this"); }
  const std::string& name() const override { unused(); }
  Json resolve_services(const runtimes::ServiceFiles&) const override { unused(); }
  Container create(const runtimes::Workload&, const Progress&) const override { unused(); }
  Container start(const std::string&, const Progress&) const override { unused(); }
  void stop(const std::string&, const Progress&) const override { unused(); }
  void remove(const std::string&, bool, const Progress&) const override { unused(); }
  std::optional<Container> inspect(const std::string&) const override { unused(); }
  std::vector<Container> list() const override { unused(); }
  void watch(const std::function<void(const std::string&)>&,
             const std::stop_token&) const override {
    unused();
  }
  void logs(const std::string&, bool, const Progress&) const override { unused(); }
  int exec(const std::string&, const Exec&, const std::stop_token&) const override { unused(); }
};

}  // namespace odh::plans
