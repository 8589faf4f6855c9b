// runtime-driver FUNCTION: calls core/runtimes with the JSON in the variable REQUEST, and prints
// the result. Progress goes to stderr, and SIGINT cancels. The variable NODE names a node.
#include <unistd.h>

#include <iostream>
#include <thread>

#include "base/exec.h"
#include "nodes/load.h"
#include "nodes/node_runtime.h"
#include "plugin_host/host.h"
#include "runtimes/runtime.h"

namespace odh::runtimes {
namespace {

struct Fields {
  const Json& json;

  Json any(const char* key, const Json& absent = {}) const {
    return json.find(key) ? json.at(key) : absent;
  }
  std::string text(const char* key) const { return any(key, "").as_string(); }
  Strings list(const char* key) const { return any(key, Strings()).as_strings(); }
  bool flag(const char* key) const { return any(key, false).as_bool(); }
  Variables map(const char* key) const {
    Variables found;
    const Json object = any(key, Json::Object{});
    for (const auto& [name, value] : object.as_object()) found[name] = value.as_string();
    return found;
  }
};

Workload workload_of(const Fields& in) {
  Workload made{in.text("name"),
                in.map("labels"),
                in.text("image"),
                in.text("user"),
                in.text("remote_user"),
                in.map("env"),
                in.list("entrypoint"),
                in.list("command"),
                {},
                in.list("ports"),
                in.list("capabilities"),
                in.list("security_options"),
                in.list("engine_arguments"),
                in.flag("privileged"),
                in.flag("init"),
                in.any("requirements"),
                {},
                in.text("folder")};
  const Json mounts = in.any("mounts", Json::Array{});
  for (const Json& mount : mounts.as_array()) {
    const Fields it{mount};
    made.mounts.push_back(
        {it.text("type"), it.text("source"), it.text("target"), it.list("options")});
  }
  if (in.json.find("model"))
    made.services = {in.any("model"), in.text("main"), in.list("started"), in.map("secrets")};
  return made;
}

Json json_of(const Image& image) {
  return Json::Object{{"id", image.id},
                      {"labels", Json::Object(image.labels.begin(), image.labels.end())}};
}

Json json_of(const Container& it) {
  return Json::Object{{"name", it.name}, {"id", it.id}, {"state", it.state}, {"detail", it.detail}};
}

template <class Thing>
Json json_of(const std::optional<Thing>& thing) {
  return thing ? json_of(*thing) : Json();
}

Json call(const Runtime& runtime, const std::string& function, const Fields& in,
          const Progress& progress) {
  const std::string name = in.text("name");
  if (function == "select")
    return Json::Object{{"name", runtime.name()}, {"maps_user", runtime.maps_user()}};
  if (function == "find_image") return json_of(runtime.find_image(in.text("image")));
  if (function == "pull") return json_of(runtime.pull(in.text("image"), progress));
  if (function == "push") return runtime.push(in.text("image"), in.text("reference"), progress);
  if (function == "build") {
    return json_of(
        runtime.build({in.text("tag"), in.text("context"), in.text("dockerfile"), in.text("target"),
                       in.map("arguments"), in.map("labels"), in.list("cache_from"),
                       in.list("engine_options"), in.flag("fresh"), in.text("folder")},
                      progress));
  }
  if (function == "resolve")
    return runtime.resolve_services({name, in.text("folder"), in.list("files")});
  if (function == "create") return json_of(runtime.create(workload_of(in), progress));
  if (function == "start") return json_of(runtime.start(name, progress));
  if (function == "inspect") return json_of(runtime.inspect(name));
  if (function == "exec")
    ::_exit(runtime.exec(name, {in.list("argv"), in.text("user"), -1, 1, 2}, progress.stop));
  if (function == "list") {
    Json::Array all;
    for (const Container& it : runtime.list()) all.push_back(json_of(it));
    return all;
  }
  if (function == "stop") {
    runtime.stop(name, progress);
  } else if (function == "remove") {
    runtime.remove(name, in.flag("with_data"), progress);
  } else {
    runtime.watch([&](const std::string& changed) { progress.say(changed + "\n"); }, progress.stop);
  }
  return {};
}

int drive(const std::string& function) {
  const std::stop_source source;
  const sigset_t interrupt = only_signal(SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);
  std::thread([=] {
    int taken = 0;
    ::sigwait(&interrupt, &taken);
    source.request_stop();
  }).detach();
  const Environment env = Environment::current();
  const Json request = parse_json(env.get("REQUEST"));
  const Fields in{request};
  config::Config config;
  config.plugins.runtime = in.any("runtime", "auto").as_string();
  config.plugin[config.plugins.runtime] = in.any("settings", Json::Object{});
  const Locations locations = Locations::from(env);
  plugin_host::Host host(locations);
  if (function == "least_loaded") {
    store::Database database(locations.database_file());
    nodes::Placed placed;
    for (const std::string& name : in.list("placed")) ++placed[name];
    std::cout << Json(nodes::least_loaded(database, locations, host, config, env, placed)).dump();
    return 0;
  }
  const bool services = request.find("model") || request.find("files") || in.flag("services");
  const auto on_node = [&] {
    store::Database database(locations.database_file());
    return nodes::runtime_of(nodes::Registry(database).get(env.get("NODE")), locations, host,
                             config, env, services);
  };
  const RuntimePtr runtime =
      env.get("NODE").empty() ? select(host, config, env, services) : on_node();
  const Progress progress{[](std::string_view text) { std::cerr << text; }, source.get_token()};
  std::cout << call(*runtime, function, in, progress).dump() << '\n';
  return 0;
}

}  // namespace
}  // namespace odh::runtimes

int main(int argc, char** argv) try {
  return argc == 2 ? odh::runtimes::drive(argv[1]) : 2;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
