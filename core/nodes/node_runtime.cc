#include "nodes/node_runtime.h"

#include <odh/runtime.h>

#include "base/clock.h"
#include "base/spawn.h"
#include "nodes/copies.h"
#include "nodes/mounts.h"
#include "runtimes/plugin_runtime.h"

namespace odh::nodes {
namespace {

using namespace runtimes;

/// On a main container: the copies that its workload mounts.
constexpr const char* kCopiesLabel = "dev.odh.copies";

/// Both clients reach the node's engine and no other.
Environment pointed_at(const Link& link, const Environment& env) {
  const Strings dropped{"DOCKER_CONTEXT",   "DOCKER_TLS",     "DOCKER_TLS_VERIFY",
                        "DOCKER_CERT_PATH", "BUILDX_BUILDER", "CONTAINER_CONNECTION"};
  Environment pointed;
  for (const auto& [name, value] : env) {
    if (!contains(dropped, name)) pointed.set(name, value);
  }
  for (const char* name : {"DOCKER_HOST", "CONTAINER_HOST"})
    pointed.set(name, "unix://" + link.engine_socket());
  pointed.set("ODH_ENGINE_FORWARDED", "1");
  return pointed;
}

class NodeRuntime : public Runtime {
 public:
  NodeRuntime(Link link, RuntimePtr engine) : link_(std::move(link)), engine_(std::move(engine)) {}

  const std::string& name() const override { return engine_->name(); }
  bool maps_user() const override { return true; }
  bool is_remote() const override { return true; }

  std::optional<Image> find_image(const std::string& reference) const override {
    return asked([&] { return engine_->find_image(reference); });
  }
  Image pull(const std::string& reference, const Progress& progress) const override {
    return linked(progress.stop, [&] { return engine_->pull(reference, progress); });
  }
  Image build(const Build& build, const Progress& progress) const override {
    return linked(progress.stop, [&] { return engine_->build(build, progress); });
  }
  Json resolve_services(const ServiceFiles& files) const override {
    return engine_->resolve_services(files);
  }

  Container create(const Workload& workload, const Progress& progress) const override {
    refuse_local_paths(workload, link_.node().name);
    return linked(progress.stop,
                  [&] { return engine_->create(with_copies(workload, progress), progress); });
  }
  Container start(const std::string& name, const Progress& progress) const override {
    return linked(progress.stop, [&] { return engine_->start(name, progress); });
  }
  void stop(const std::string& name, const Progress& progress) const override {
    linked(progress.stop, [&] { engine_->stop(name, progress); });
  }
  void remove(const std::string& name, bool with_data, const Progress& progress) const override {
    linked(progress.stop, [&] { engine_->remove(name, with_data, progress); });
  }

  std::optional<Container> inspect(const std::string& name) const override {
    return asked([&] { return engine_->inspect(name); });
  }
  std::vector<Container> list() const override {
    return asked([&] { return engine_->list(); });
  }
  void watch(const std::function<void(const std::string& name)>& changed,
             const std::stop_token& stop) const override {
    until_stopped(stop, [&] { engine_->watch(changed, stop); });
  }
  void logs(const std::string& name, bool follow, const Progress& progress) const override {
    until_stopped(progress.stop, [&] { engine_->logs(name, follow, progress); });
  }
  int exec(const std::string& name, const Exec& exec, const std::stop_token& stop) const override {
    int status = kKilled;
    until_stopped(stop, [&] { status = engine_->exec(name, exec, stop); });
    return status;
  }

 private:
  /// A plugin knows only that its socket closed, so a failure is laid to the link if that is down.
  template <class Work>
  std::invoke_result_t<Work> linked(const std::stop_token& stop, const Work& work) const {
    link_.open(stop);
    try {
      return work();
    } catch (const Error&) {
      if (!stop.stop_requested()) link_.check(stop);
      throw;
    }
  }

  /// For what changes nothing. A link that died unnoticed, as in a laptop's sleep, fails at once
  /// and is worth another try.
  template <class Work>
  std::invoke_result_t<Work> asked(const Work& work) const {
    constexpr int kAtOnceMs = 2000;
    const std::int64_t began = steady_ms();
    const bool was_open = link_.is_open();
    try {
      return linked({}, work);
    } catch (const Unreachable&) {
      if (!was_open || steady_ms() - began > kAtOnceMs) throw;
      return linked({}, work);
    }
  }

  void until_stopped(const std::stop_token& stop, const std::function<void()>& work) const {
    try {
      linked(stop, work);
    } catch (const Error&) {
      if (!stop.stop_requested()) throw;
    }
  }

  Workload with_copies(Workload workload, const Progress& progress) const {
    Strings paths;
    bool any_new = false;
    bind_copies(workload, [&](const std::string& folder) {
      const Copy copy = provide_copy(link_, folder, progress);
      any_new |= copy.is_new;
      return paths.emplace_back(copy.path);
    });
    workload.labels[kCopiesLabel] = join(paths, " ");
    if (any_new) {
      for (Container& other : engine_->list()) paths.push_back(other.labels[kCopiesLabel]);
      prune_copies(link_, paths, progress.stop);
    }
    return workload;
  }

  const Link link_;
  const RuntimePtr engine_;
};

}  // namespace

RuntimePtr runtime_of(const Node& node, const Locations& locations, plugin_host::Host& plugins,
                      const config::Config& config, const Environment& env, bool for_services) {
  if (node.is_cluster())
    return cluster_at(plugins, config, env, node.kind, node.destination, for_services);
  Link link(node, locations, env);
  const Environment pointed = pointed_at(link, env);
  // Docker's client drives either engine.
  const std::string client = find_program(node.engine, env.get("PATH")) ? node.engine : "docker";
  // Not probed: that would need the link, and a failure would be remembered after it is back.
  RuntimePtr engine = make_runtime(
      {plugins.open(config, client, ODH_RUNTIME_ID, pointed), {}},
      for_services ? plugins.select_runtime(config, pointed, true).instance : nullptr, pointed);
  return std::make_shared<NodeRuntime>(std::move(link), std::move(engine));
}

}  // namespace odh::nodes
