// The docker runtime.
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "common/folders.h"
#include "common/words.h"
#include "engine/engine_plugin.h"

namespace odh::runtime {
namespace {

constexpr std::string_view kUnix = "unix://";

/// Null if it is missing or faulty, as it is to Docker's client.
json::value read_object(const std::string& path) {
  json::error_code code;
  json::value value = json::parse(read_text(path), code);
  return value.is_object() ? value : json::value();
}

std::string address_of_context(const std::string& folder, const std::string& name) {
  std::error_code code;
  for (const auto& entry : std::filesystem::directory_iterator(folder + "/contexts/meta", code)) {
    const json::value context = read_object(entry.path() / "meta.json");
    if (text_of(context, "Name") != name) continue;
    return text_of(member(member(context, "Endpoints"), "docker"), "Host");
  }
  throw Unavailable(
      "there is no Docker context " + in_quotes(name),
      "Choose one of `docker context ls`, with DOCKER_CONTEXT or `docker context use`.");
}

class Docker : public Engine {
 public:
  using Engine::Engine;

  std::string program() const override {
    docker_folder(call);  // The client runs the plugins that it finds there.
    std::string path = host.find_program("docker");
    if (path.empty()) throw Unavailable("docker is not on the PATH", "Install Docker or Podman.");
    return path;
  }

  Link connect() const override {
    if (!address().starts_with(kUnix)) return connect_through_client();
    Fd socket = connect_to(address().substr(kUnix.size()));
    if (socket) return {std::move(socket)};
    if (errno != EACCES) throw unreachable(std::strerror(errno));
    throw Unavailable("you may not use Docker at " + address(),
                      "Join the group docker (sudo usermod -aG docker $USER) and log in again, or "
                      "use rootless Docker or Podman.");
  }

  Unavailable unreachable(const std::string& why) const override {
    return {
        "Docker does not answer at " + address() + ": " + why,
        "Start it (sudo systemctl start docker), or check DOCKER_HOST and `docker context ls`."};
  }

  bool is_remote() const override { return !address().starts_with(kUnix); }
  bool client_has_defaults() const override { return !member(settings(), "proxies").is_null(); }
  bool client_garbles_mounts() const override { return is_podman(*this); }

 private:
  json::value settings() const { return read_object(docker_folder(call) + "/config.json"); }

  /// In the order in which Docker's client looks.
  std::string find_address() const {
    if (std::string named = call.variable("DOCKER_HOST"); !named.empty()) return named;
    std::string context = call.variable("DOCKER_CONTEXT");
    if (context.empty()) context = text_of(settings(), "currentContext");
    if (context.empty() || context == "default") return "unix:///var/run/docker.sock";
    return address_of_context(docker_folder(call), context);
  }

  const std::string& address() const {
    if (address_.empty()) address_ = find_address();
    return address_;
  }

  mutable std::string address_;
};

struct Plugin : EnginePlugin<Docker> {
  using EnginePlugin::EnginePlugin;
  static constexpr std::string_view name = "docker", description = "Runs environments on Docker";
  static constexpr int priority = 20;
  static constexpr odh_str variables[] = {ODH_STR("DOCKER_HOST"), ODH_STR("DOCKER_CONTEXT"),
                                          ODH_STR("DOCKER_CONFIG")};
};

}  // namespace
}  // namespace odh::runtime

ODH_PLUGIN(odh::runtime::Plugin, odh::sdk::RuntimeInterface)
