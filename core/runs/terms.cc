#include "runs/terms.h"

#include <cmath>

#include "access/server_lock.h"
#include "resolve/workspace.h"
#include "runs/project_settings.h"

namespace odh::runs {

Terms::Terms(Facilities& facilities, const protocol::Request& request)
    : env(request.env),
      declared(request.declared),
      locations(Locations::from(env)),
      config(facilities.owner != nullptr
                 ? facilities.owner->config_for(request)
                 : facilities.configs.get(env, request.config, request.cwd)),
      workspace(resolve::find_workspace(request.workspace, request.cwd, env)),
      host_env(plugin_host::without_path_entries_in(env, workspace)) {
  approvals::ProjectSandbox project =
      project_settings(facilities.approvals, config, host_env, workspace);
  settings = std::move(project.settings);
  notices = std::move(project.notices);
  const config::Limits& set = settings->limits;
  limits = {static_cast<std::int64_t>(std::ceil(set.wall_seconds * 1000)), set.memory_mb,
            set.processes};
  if (request.timeout_ms != 0 && (limits.wall_ms == 0 || request.timeout_ms < limits.wall_ms)) {
    limits.wall_ms = request.timeout_ms;
    limits.wall_is_flag = true;
  }
}

std::vector<std::uint16_t> forbidden_ports(const Facilities& facilities,
                                           const config::Config& config) {
  std::vector<std::uint16_t> ports;
  if (facilities.owner != nullptr) ports = facilities.owner->ports();
  ports.push_back(config.port);
  if (const auto port = access::server_port(facilities.locations)) ports.push_back(*port);
  return ports;
}

}  // namespace odh::runs
