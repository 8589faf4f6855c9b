#include "review/places.h"

#include "base/locations.h"
#include "base/spawn.h"

namespace odh::review {
namespace {

/// The addresses in a file of Docker's contexts or Podman's connections.
void add_addresses(Strings& sockets, std::string_view text) {
  constexpr std::string_view kScheme = "unix://";
  for (std::size_t at; (at = text.find(kScheme)) != text.npos;) {
    text.remove_prefix(at + kScheme.size());
    if (text.starts_with('/')) sockets.emplace_back(text.substr(0, text.find_first_of("\"'\n")));
  }
}

void add_addresses_in(Strings& sockets, const std::string& file) {
  if (resolve_path(file).type != FileType::file) return;
  try {
    add_addresses(sockets, read_file(file, 1 << 20).value_or(""));
  } catch (const Error&) {
    return;  // The engine's client cannot use it either.
  }
}

Strings runtime_folders(const Environment& env) {
  Strings folders{"/run", "/var/run", "/run/user/" + std::to_string(own_user_id())};
  if (const std::string own = env.path("XDG_RUNTIME_DIR"); !own.empty()) folders.push_back(own);
  return folders;
}

}  // namespace

std::vector<OwnPlace> own_places(const Environment& env, const config::Config& config) {
  std::vector<OwnPlace> places;
  const auto add = [&](const char* what, const std::string& path, bool is_secret) {
    if (!path.empty()) places.push_back({what, resolve_path(path), is_secret});
  };
  // Another odh, started without the XDG variables, would use the usual places.
  Environment plain;
  plain.set("HOME", env.home());
  for (const Locations& locations : {Locations::from(env), Locations::from(plain)}) {
    add("odh's state", locations.state_dir, true);
    add("odh's config", locations.config_dir, true);
    add("odh's plugins", locations.data_dir, false);
  }
  // The podman runtime keeps its service's socket there.
  for (const std::string& folder : runtime_folders(env))
    add("odh's sockets", folder + "/opendevhub", true);
  add("odh's config", config.file, true);
  for (const std::string& folder : config.plugins.dirs) add("odh's plugins", folder, false);
  const Install& install = Install::current();
  for (const std::string& path : {install.bin_dir() + "/odh", install.libexec_dir(),
                                  install.plugin_dir(), install.share_dir()}) {
    add("odh's programs", path, false);
  }
  return places;
}

Strings engine_sockets(const Environment& env) {
  const std::string home = env.home();
  Strings sockets{home + "/.docker/run/docker.sock", home + "/.docker/desktop/docker.sock"};
  for (const std::string& folder : runtime_folders(env)) {
    for (const char* name : {"docker.sock", "podman/podman.sock", "containerd/containerd.sock",
                             "docker/containerd/containerd.sock", "buildkit/buildkitd.sock",
                             "crio/crio.sock", "k3s/containerd/containerd.sock"}) {
      sockets.push_back(folder + "/" + name);
    }
  }
  for (const char* name : {"DOCKER_HOST", "CONTAINER_HOST"}) add_addresses(sockets, env.get(name));
  const std::string docker = env.path("DOCKER_CONFIG");
  const std::string contexts = (docker.empty() ? home + "/.docker" : docker) + "/contexts/meta/";
  for (const FolderEntry& context : list_folder(contexts)) {
    add_addresses_in(sockets, contexts + context.name + "/meta.json");
  }
  for (const char* name : {"containers.conf", "podman-connections.json"}) {
    add_addresses_in(sockets, home + "/.config/containers/" + name);
  }
  for (std::string& socket : sockets) socket = resolve_path(socket).real;
  return sockets;
}

}  // namespace odh::review
