// The podman runtime, rootful or rootless.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "common/folders.h"
#include "common/words.h"
#include "engine/api.h"
#include "engine/engine_plugin.h"
#include "podman/service.h"
#include "podman/user_ids.h"

namespace odh::runtime {
namespace {

constexpr std::string_view kUnix = "unix://";

bool chooses_user_namespace(const std::string& argument) {
  return is_among(argument.substr(0, argument.find('=')),
                  {"--userns", "--uidmap", "--gidmap", "--subuidname", "--subgidname", "--pod"});
}

/// A name without a registry means Docker Hub, as it does wherever else the config is used.
std::string with_registry(const std::string& reference) {
  const std::string first = reference.substr(0, reference.find('/'));
  const bool has_one = first != reference &&
                       (first == "localhost" || first.find_first_of(".:") != std::string::npos);
  return has_one ? reference : "docker.io/" + reference;
}

/// The user's policy for images, less those that are files of the host, as in FROM dir:/etc.
std::string policy_without_files(const sdk::RuntimeCall& call) {
  std::string text;
  for (const std::string& folder :
       Strings{call.variable("HOME") + "/.config", "/etc", "/usr/share"}) {
    if (text.empty()) text = read_text(folder + "/containers/policy.json");
  }
  json::error_code code;
  json::value policy = json::parse(text, code);
  require(policy.is_object(),
          "Podman's policy.json is missing or faulty. Repair it in /etc/containers.");
  json::value& transports = policy.get_object()["transports"];
  if (!transports.is_object()) transports.emplace_object();
  for (const char* name : {"dir", "docker-archive", "docker-daemon", "oci", "oci-archive", "ostree",
                           "sif", "tarball"}) {
    transports.get_object()[name] = json::parse(R"({"": [{"type": "reject"}]})");
  }
  return json::serialize(policy);
}

class Podman : public Engine {
 public:
  using Engine::Engine;

  std::string program() const override {
    docker_folder(call);  // Podman takes credential helpers from there too.
    for (const char* variable :
         {"CONTAINERS_CONF", "CONTAINERS_CONF_OVERRIDE", "CONTAINERS_STORAGE_CONF",
          "CONTAINERS_REGISTRIES_CONF", "REGISTRY_AUTH_FILE"}) {
      require_safe_setting(call, variable);
    }
    std::string path = host.find_program("podman");
    if (path.empty()) throw Unavailable("podman is not on the PATH", "Install Podman or Docker.");
    return path;
  }

  Link connect() const override {
    if (is_remote()) return connect_through_client();
    if (address().empty()) return {connect_to_service(*this)};
    Fd socket = connect_to(address().substr(kUnix.size()));
    if (!socket) throw unreachable(std::strerror(errno));
    return {std::move(socket)};
  }

  Unavailable unreachable(const std::string& why) const override {
    if (address().empty()) return {"Podman does not work: " + why, "See what `podman info` says."};
    return {"Podman does not answer at " + address() + ": " + why,
            "Start its service there, or unset CONTAINER_HOST and CONTAINER_CONNECTION."};
  }

  bool is_remote() const override { return !address().empty() && !address().starts_with(kUnix); }
  bool client_has_defaults() const override { return true; }
  bool client_garbles_mounts() const override { return false; }

  Variables api_variables() const override {
    require(!is_remote(),
            "Compose cannot reach Podman at " + address() +
                ". Forward its socket, and name that in CONTAINER_HOST as unix://PATH.");
    return {
        {"DOCKER_HOST", address().empty() ? std::string(kUnix) + service_socket(*this) : address()},
        {"DOCKER_CONTEXT", ""},
        {"DOCKER_TLS_VERIFY", ""},
        {"DOCKER_CERT_PATH", ""},
        {"DOCKER_BUILDKIT", "0"}};
  }

  Strings traits() const override {
    return is_rootless() ? Strings{ODH_RUNTIME_MAPS_USER} : Strings{};
  }

  void prepare_build(sdk::Process& client) const override {
    // The other format drops SHELL, ONBUILD and HEALTHCHECK.
    client.argv.emplace_back("--format=docker");
    // A remote client has no such flag.
    if (!address().empty()) return;
    client.argv.emplace_back("--signature-policy=/dev/fd/3");
    client.files = {policy_without_files(call)};
  }

  Strings push_flags() const override { return {"--digestfile=/dev/stdout"}; }

  /// Podman's flag names a repository of layers, and refuses the image that a config names.
  Strings cache_flags(const std::string& source) const override {
    call.say("Podman cannot use " + in_quotes(source) + " as a cache. Building without it.\n");
    return {};
  }

  std::string source_of(const std::string& reference) const override {
    return "docker://" + with_registry(reference);
  }

  void adapt(Workload& workload) const override {
    // SELinux would keep it from the mounted files, and relabelling would change the user's own.
    workload.security_options.insert(workload.security_options.begin(), "label=disable");
    if (is_rootless() && std::ranges::none_of(workload.engine_arguments, chooses_user_namespace))
      map_user(workload);
  }

 private:
  std::string address() const {
    const std::string connection = call.variable("CONTAINER_CONNECTION");
    return connection.empty() ? call.variable("CONTAINER_HOST") : "the connection " + connection;
  }

  bool is_rootless() const {
    if (address().empty()) return ::geteuid() != 0;
    return is_among("name=rootless",
                    strings_of(get(*this, "/info", "ask Podman about itself"), "SecurityOptions"));
  }

  /// The user is the container's root unless another is asked for.
  void map_user(Workload& workload) const {
    const json::value image = present_image(*this, workload.image);
    std::string user =
        workload.user.empty() ? text_of(member(image, "Config"), "User") : workload.user;
    if (user.empty()) user = "0";
    const std::string& owner = workload.remote_user.empty() ? user : workload.remote_user;
    if (is_among(owner.substr(0, owner.find(':')), {"0", "root"})) return;
    const UserIds ids = ids_in_image(*this, text_of(image, "Id"), owner);
    if (ids.uid == "0") return;
    workload.user_namespace = "keep-id:uid=" + ids.uid + ",gid=" + ids.gid;
    // keep-id would run everything as that user.
    workload.user = user;
  }
};

struct Plugin : EnginePlugin<Podman> {
  using EnginePlugin::EnginePlugin;
  static constexpr std::string_view name = "podman";
  static constexpr std::string_view description =
      "Runs environments on Podman, rootful or rootless";
  static constexpr int priority = 10;
  static constexpr odh_str variables[] = {ODH_STR("CONTAINER_HOST"),
                                          ODH_STR("CONTAINER_CONNECTION")};
};

}  // namespace
}  // namespace odh::runtime

ODH_PLUGIN(odh::runtime::Plugin, odh::sdk::RuntimeInterface)
