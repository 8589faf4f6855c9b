#include "podman/service.h"

#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "common/folders.h"
#include "common/service.h"

namespace odh::runtime {
namespace {

bool matters_to_podman(const std::string& entry) {
  const std::string name = entry.substr(0, entry.find('='));
  return name == "HOME" || name.starts_with("CONTAINERS_") || name.starts_with("STORAGE_") ||
         name == "XDG_CONFIG_HOME" || name == "XDG_DATA_HOME" || name == "XDG_RUNTIME_DIR" ||
         boost::iends_with(name, "_proxy");
}

}  // namespace

std::string service_socket(const Engine& podman) {
  Strings env = podman.call.env();
  std::ranges::sort(env);
  std::string identity = podman.program();
  struct stat about{};
  if (::stat(identity.c_str(), &about) == 0) identity += std::to_string(about.st_ctime);
  for (const std::string& entry : env) identity += matters_to_podman(entry) ? "\n" + entry : "";
  return private_folder(podman.call) + "/podman-" +
         std::to_string(std::hash<std::string>()(identity)) + ".sock";
}

Fd connect_to_service(const Engine& podman) {
  const std::string socket = service_socket(podman);
  const auto launch = [&] {
    return sdk::Process{
        .argv = {podman.program(), "system", "service", "--time=300", "unix://" + socket},
        // With these of a systemd unit, containers would end with the unit, or get its sockets.
        .env =
            without_variables(podman.call.env(), {"INVOCATION_ID", "NOTIFY_SOCKET", "LISTEN_FDS"})};
  };
  return connect_or_start(podman.host, podman.call, socket, launch, [&](const std::string& said) {
    return podman.unreachable(said.empty() ? "`podman system service` did not start" : said);
  });
}

}  // namespace odh::runtime
