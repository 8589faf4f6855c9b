#include "runs/terms.h"

#include <cmath>

#include "resolve/workspace.h"
#include "runs/project_settings.h"

namespace odh::runs {

Terms::Terms(Facilities& facilities, const protocol::Request& request)
    : env(request.env),
      locations(Locations::from(env)),
      config(facilities.configs.get(env, request.config, request.cwd)),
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

}  // namespace odh::runs
