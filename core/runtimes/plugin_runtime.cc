#include "runtimes/plugin_runtime.h"

#include "base/spawn.h"
#include "runtimes/callee.h"
#include "runtimes/descriptions.h"

namespace odh::runtimes {
namespace {

using plugin_host::Instance;

/// A list of environments waits for this. It must leave time for a credential plugin.
constexpr std::uint32_t kClusterListMs = 8000;

Json::Object named(const std::string& name) {
  if (name.size() < 2 || name[0] == '-' || name[0] == '_' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error("\"" + printable(name) + "\" cannot name a workload");
  }
  return {{"name", name}};
}

Json named(const std::string& name, const char* key, Json value) {
  Json::Object request = named(name);
  request.emplace_back(key, std::move(value));
  return request_of(std::move(request));
}

Json as_it_is(const Json& result) {
  return result;
}

class PluginRuntime : public Runtime {
 public:
  PluginRuntime(plugin_host::ChosenRuntime engine, std::shared_ptr<const Instance> companion,
                Environment env, std::function<RuntimePtr()> builder)
      : engine_{std::move(engine.instance), env},
        companion_{std::move(companion), std::move(env)},
        maps_user_(contains(engine.traits, ODH_RUNTIME_MAPS_USER)),
        builder_(std::move(builder)) {}

  const std::string& name() const override { return engine_.name(); }
  bool maps_user() const override { return maps_user_; }
  bool is_cluster() const override { return runtimes::is_cluster(*engine_.plugin); }
  RuntimePtr builder() const override { return builder_ ? builder_() : nullptr; }

  Location locate() const override {
    if (!is_cluster()) return {};
    return engine_.read(engine_.ask(&odh_runtime::locate, Json::Object{}), location_from);
  }

  std::optional<Image> find_image(const std::string& reference) const override {
    engine_.require(&odh_runtime::find_image, "look for images");
    const std::string found =
        engine_.ask(&odh_runtime::find_image, Json::Object{{"reference", reference}});
    return trim(found).empty() ? std::nullopt : std::optional(engine_.read(found, image_from));
  }

  Image pull(const std::string& reference, const Progress& progress) const override {
    engine_.require(&odh_runtime::pull, "pull images");
    engine_.work(&odh_runtime::pull, Json::Object{{"reference", reference}}, progress);
    return made(find_image(reference), reference);
  }

  Image build(const Build& build, const Progress& progress) const override {
    engine_.require(&odh_runtime::build, "build images");
    engine_.work(&odh_runtime::build, request_of(build), progress);
    return made(find_image(build.tag), build.tag);
  }

  std::string push(const std::string& image, const std::string& reference,
                   const Progress& progress) const override {
    const auto& table = engine_.table();
    if (!ODH_HAS(odh_runtime, &table, push) || table.push == nullptr)
      return Runtime::push(image, reference, progress);
    std::string result;
    engine_.work(&odh_runtime::push, Json::Object{{"image", image}, {"reference", reference}},
                 progress, [&](std::string_view text) { result += text; });
    return engine_.read(result, [](const Json& it) { return it.at("reference").as_string(); });
  }

  Json resolve_services(const ServiceFiles& files) const override {
    return services().read(services().ask(&odh_runtime::resolve_services, request_of(files)),
                           as_it_is);
  }

  Container create(const Workload& workload, const Progress& progress) const override {
    if (inspect(workload.name)) throw Error(workload.name + " exists already. Remove it first.");
    const Callee& maker = workload.services ? services() : engine_;
    Json request = request_of(workload);
    if (&maker == &companion_)
      request.as_object().emplace_back("engine", describe_engine(workload));
    try {
      maker.work(&odh_runtime::create, request, progress);
      return made(inspect(workload.name), workload.name);
    } catch (const std::exception& failure) {
      clean_up_after(failure, workload.name);
      throw;
    }
  }

  Container start(const std::string& name, const Progress& progress) const override {
    if (companion_.plugin && inspect(name)) {
      companion_.work(&odh_runtime::start, named(name, "engine", describe_engine({})), progress);
    } else {
      engine_.work(&odh_runtime::start, named(name), progress);
    }
    return made(inspect(name), name);
  }

  void stop(const std::string& name, const Progress& progress) const override {
    engine_.work(&odh_runtime::stop, named(name), progress);
  }

  void remove(const std::string& name, bool with_data, const Progress& progress) const override {
    engine_.work(&odh_runtime::remove, named(name, "with_data", with_data), progress);
  }

  std::optional<Container> inspect(const std::string& name) const override {
    const std::string found = engine_.ask(&odh_runtime::inspect, named(name));
    return trim(found).empty() ? std::nullopt : std::optional(engine_.read(found, container_from));
  }

  std::vector<Container> list() const override {
    const std::string lines = engine_.ask(&odh_runtime::list, Json::Object{},
                                          is_cluster() ? kClusterListMs : Callee::kTimeoutMs);
    std::vector<Container> found;
    for (const std::string_view line : split(lines, '\n'))
      found.push_back(engine_.read(line, container_from));
    return found;
  }

  void watch(const std::function<void(const std::string& name)>& changed,
             const std::stop_token& stop) const override {
    std::string pending;
    const auto on_text = [&](std::string_view text) {
      pending += text;
      for (std::size_t end; (end = pending.find('\n')) != std::string::npos;) {
        changed(pending.substr(0, end));
        pending.erase(0, end + 1);
      }
    };
    until_stopped(stop, [&] {
      engine_.work(&odh_runtime::watch, Json::Object{}, {.stop = stop}, on_text);
      throw Error(name() + " stopped reporting changes. Check that its engine runs.");
    });
  }

  void logs(const std::string& name, bool follow, const Progress& progress) const override {
    until_stopped(progress.stop, [&] {
      engine_.work(&odh_runtime::logs, named(name, "follow", follow), progress);
    });
  }

  int exec(const std::string& name, const Exec& exec, const std::stop_token& stop) const override {
    int status = kKilled;
    until_stopped(stop, [&] { status = engine_.exec(named(name, "user", exec.user), exec, stop); });
    return status;
  }

 private:
  static void until_stopped(const std::stop_token& stop, const std::function<void()>& body) {
    try {
      body();
    } catch (const Error&) {
      if (!stop.stop_requested()) throw;
    }
  }

  const Callee& services() const {
    const Callee& plugin = companion_.plugin ? companion_ : engine_;
    plugin.require(&odh_runtime::resolve_services, "run Compose files");
    return plugin;
  }

  template <class Thing>
  Thing made(std::optional<Thing> thing, const std::string& what) const {
    if (thing) return std::move(*thing);
    throw Error(name() + " reported success, but does not have " + printable(what) +
                ". If something removed it meanwhile, try again.");
  }

  Json describe_engine(const Workload& workload) const {
    const Json request = request_of(Json::Object{{"image", workload.image},
                                                 {"user", workload.user},
                                                 {"remote_user", workload.remote_user},
                                                 {"requirements", workload.requirements}});
    return engine_.read(engine_.ask(&odh_runtime::describe_engine, request), as_it_is);
  }

  void clean_up_after(const std::exception& failure, const std::string& name) const {
    try {
      engine_.ask(&odh_runtime::remove, named(name));
    } catch (const Error& error) {
      if (error.what() == std::string_view(failure.what())) return;
      throw Error(failure.what() + std::string("\nWhat was made of it could not be removed: ") +
                  error.what());
    }
  }

  const Callee engine_, companion_;  ///< The second may have no plugin.
  const bool maps_user_;
  const std::function<RuntimePtr()> builder_;
};

}  // namespace

RuntimePtr make_runtime(plugin_host::ChosenRuntime engine,
                        std::shared_ptr<const Instance> companion, Environment env,
                        std::function<RuntimePtr()> builder) {
  return std::make_shared<PluginRuntime>(std::move(engine), std::move(companion), std::move(env),
                                         std::move(builder));
}

bool is_cluster(const Instance& plugin) {
  const auto& table = plugin.table<odh_runtime>(ODH_RUNTIME_ID);
  return ODH_HAS(odh_runtime, &table, locate) && table.locate != nullptr;
}

}  // namespace odh::runtimes
