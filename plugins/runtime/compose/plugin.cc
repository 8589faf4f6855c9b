// The compose runtime: Docker Compose, on whichever engine was chosen.
#include <unistd.h>

#include "common/client.h"
#include "common/folders.h"
#include "common/words.h"
#include "compose/dockerfiles.h"
#include "compose/model.h"

namespace odh::runtime {
namespace {

using Call = const sdk::RuntimeCall&;

constexpr const char* kInstall =
    "Install Docker Compose 2 or later: the package docker-compose-plugin or docker-compose-v2.";

/// Every string of a mount ends up in Podman's list of fields.
void require_plain(const json::value& value) {
  if (value.is_string()) require_plain_field(plain(std::string(value.get_string())));
  if (value.is_array()) {
    for (const json::value& item : value.get_array()) require_plain(item);
  } else if (value.is_object()) {
    for (const auto& it : value.get_object()) require_plain(it.value());
  }
}

void require_plain_mounts(const json::value& model) {
  for (const auto& service : members_of(member(model, "services"))) {
    for (const char* kind : {"volumes", "secrets", "configs"})
      require_plain(member(service.value(), kind));
  }
  for (const char* kind : {"volumes", "secrets", "configs"}) {
    for (const auto& it : members_of(member(model, kind))) {
      require_plain(member(it.value(), "name"));
      require_plain(member(it.value(), "file"));
    }
  }
}

/// Of these services, and of what they depend on.
void require_bind_sources(const json::value& all, Strings names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const json::value& service = member(all, names[i]);
    for (const json::value& mount : items_of(member(service, "volumes"))) {
      if (text_of(mount, "type") == "bind") require_bind_source(plain(text_of(mount, "source")));
    }
    for (const auto& it : members_of(member(service, "depends_on"))) {
      if (!is_among(it.key(), names)) names.emplace_back(it.key());
    }
  }
}

class Plugin {
 public:
  static constexpr std::string_view name = "compose", version = ODH_VERSION;
  static constexpr std::string_view description = "Runs Compose environments on Docker or Podman";
  static constexpr int priority = 10;
  static constexpr std::uint32_t role = ODH_RUNTIME_COMPANION;
  static constexpr odh_str variables[] = {ODH_STR("DOCKER_CONFIG")};

  Plugin(sdk::Host host, std::string_view settings) : host_(host) {
    require(settings == "{}", "it has no settings");
  }

  void probe(Call call) const {
    answer_probe(call, [&] {
      const std::string path = program(call);
      const std::string found =
          last_lines(ask_client(host_, call.cancel(), "run " + path,
                                {.argv = {path, "version", "--short"}, .env = call.env()}));
      if (found.starts_with("1.")) throw Unavailable(path + " is version " + found, kInstall);
      return json::object{{"detail", path + " " + found}};
    });
  }

  void resolve_services(Call call) const {
    const json::value request = read_request(call.request(), {"name", "folder", "files"});
    Strings argv = command(call, text_of(request, "name"));
    argv.insert(argv.end(), {"--project-directory=" + text_of(request, "folder"), "--profile=*"});
    const Strings files = strings_of(request, "files");
    require(!files.empty(), "no Compose file was named");
    for (const std::string& file : files) argv.push_back("--file=" + file);
    argv.insert(argv.end(), {"config", "--format=json"});
    call.answer(ask_client(host_, call.cancel(), "read the Compose files", {.argv = argv}));
  }

  void create(Call call) const {
    const json::value request = json::parse(call.request());
    const Workload workload = read_workload(request, {"services", "engine"});
    const json::value &services = member(request, "services"), &engine = member(request, "engine");
    require_only(services, {"model", "main", "started", "env"});
    json::value model = final_model(workload, services, engine);
    const Strings started = started_services(services);
    if (is_set(engine, "plain_mounts")) require_plain_mounts(model);
    if (!is_set(engine, "remote")) require_bind_sources(member(model, "services"), started);
    if (workload.gpu == Workload::Gpu::wanted && !is_set(engine, "gpu")) call.say(kNoGpu);

    const Dockerfiles dockerfiles(call, model);
    Strings argv = command(call, workload.name);
    argv.insert(argv.end(), {"--file=-", "up", "--detach", "--build", "--"});
    argv.insert(argv.end(), started.begin(), started.end());
    run_client(host_, call, "start the services",
               {.argv = argv,
                .env = with_variables(environment(call, engine), secrets_of(services)),
                .input = json::serialize(model)});
  }

  /// Compose waits for what a service depends on.
  void start(Call call) const {
    const json::value request = read_request(call.request(), {"name", "engine"});
    Strings argv = command(call, text_of(request, "name"));
    argv.emplace_back("start");
    run_client(host_, call, "start the services",
               {.argv = argv, .env = environment(call, member(request, "engine"))});
  }

 private:
  /// Where `docker compose` would find it. Podman's users may have no `docker`.
  std::string program(Call call) const {
    for (const std::string& folder :
         Strings{docker_folder(call), "/usr/local/lib/docker", "/usr/local/libexec/docker",
                 "/usr/lib/docker", "/usr/libexec/docker"}) {
      std::string path = folder + "/cli-plugins/docker-compose";
      if (::access(path.c_str(), X_OK) == 0) return path;
    }
    std::string path = host_.find_program("docker-compose");
    if (path.empty()) throw Unavailable("Docker Compose is not installed", kInstall);
    return path;
  }

  Strings command(Call call, const std::string& project) const {
    return {program(call), "--ansi=never", "--env-file=/dev/null", "--project-name=" + project};
  }

  static Strings environment(Call call, const json::value& engine) {
    Strings env = with_variables(call.env(), variables_of(engine, "env"));
    // Bake would ask before it reads a Dockerfile that lies outside its context.
    env = with_variables(env, {{"BUILDX_BAKE_ENTITLEMENTS_FS", "0"}});
    return without_variables(
        env, {"COMPOSE_FILE", "COMPOSE_ENV_FILES", "COMPOSE_PROJECT_NAME", "COMPOSE_PROFILES"});
  }

  /// Only these may be read, and none of them steers Compose.
  static Variables secrets_of(const json::value& services) {
    Variables secrets = variables_of(services, "env");
    for (const auto& [name, value] : secrets) {
      require(name.starts_with("ODH_SECRET_") && is_name(name, "_"),
              in_quotes(name) + " cannot carry a secret");
    }
    for (const char* kind : {"secrets", "configs"}) {
      for (const auto& it : members_of(member(member(services, "model"), kind))) {
        const std::string name = text_of(it.value(), "environment");
        require(name.empty() || secrets.contains(name),
                "the Compose model still reads the variable " + in_quotes(name));
      }
    }
    return secrets;
  }

  sdk::Host host_;
};

}  // namespace
}  // namespace odh::runtime

ODH_PLUGIN(odh::runtime::Plugin, odh::sdk::RuntimeInterface)
